#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "formats/mcap/mcap.h"

namespace tagd {

/// The messages of one file of a ROS 2 bag, in the order in which they were written. Every failure
/// throws InputError, without the path; read on only after a LostStretch.
class Bag {
 public:
  Bag() = default;
  Bag(const Bag&) = delete;
  Bag& operator=(const Bag&) = delete;
  virtual ~Bag() = default;

  /// The message lasts until the next call.
  virtual std::optional<McapMessage> next() = 0;

  /// The metadata record of that name, if one has been passed.
  [[nodiscard]] virtual const McapMap* metadata(const std::string& /*name*/) const {
    return nullptr;
  }

  /// The small attachments that have been passed, by name.
  [[nodiscard]] virtual const McapMap* attachments() const { return nullptr; }

  /// Starts again, and makes its channels anew.
  virtual void rewind() = 0;

  /// From 0 to 1.
  [[nodiscard]] virtual double progress() const = 0;
};

/// In MCAP or SQLite. One that is compressed as a whole is first unpacked into a temporary file.
std::unique_ptr<Bag> open_bag(const std::filesystem::path& path);

std::unique_ptr<Bag> open_sqlite_bag(const std::filesystem::path& path);

}  // namespace tagd
