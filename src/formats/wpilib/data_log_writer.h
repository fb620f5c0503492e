#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace tagd {

/// Makes the bytes of a .wpilog, as version 1.0 of WPILib's Data Log File Format has them.
class DataLogWriter {
 public:
  /// It starts with the schemas of kWpilibSchemas. `creator` is free text for the header.
  explicit DataLogWriter(std::string_view creator);

  /// A name's first record declares its entry, with that type. The time must not be negative.
  void append(const std::string& name, std::string_view type, std::int64_t time_us,
              std::string_view value);

  /// The bytes since the last call.
  std::string take();

 private:
  void append_record(std::uint32_t entry, std::int64_t time_us, std::string_view payload);

  ByteWriter bytes_;
  std::map<std::string, std::uint32_t> entries_;
};

}  // namespace tagd
