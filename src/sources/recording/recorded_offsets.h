#pragma once

#include <chrono>
#include <map>

#include "formats/mcap/mcap.h"

namespace tagd {

/// The time_offset_ms that each camera was recorded with, from the settings in the recording.
class RecordedOffsets {
 public:
  /// It is 0 for a bag, which has no settings.
  std::chrono::nanoseconds of(const std::string& image_topic, const McapMap& attachments);

 private:
  void read();

  std::string settings_;
  std::string flags_;
  std::map<std::string, double> offsets_ms_;  ///< By the camera's name; by an empty one for all.
};

}  // namespace tagd
