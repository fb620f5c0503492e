#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "pipeline/robot/robot_state.h"

namespace tagd {

/// What a file's name says, as in tagd-00000007.mcap or tagd-00000008.CASJ-qualification-12.mcap.
struct RecordingName {
  std::uint64_t number = 0;
  std::optional<Match> match = {};
};

/// Of the event's name, it keeps only the first few letters and digits.
std::string to_string(const RecordingName& name);

/// Nothing unless to_string gives just that text, since users rename a recording to keep it.
std::optional<RecordingName> parse_recording_name(const std::string& text);

}  // namespace tagd
