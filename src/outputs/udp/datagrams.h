#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "formats/result/frame_report.h"

namespace tagd {

/// For a report whose JSON is too large: results of at most this size, each with a share of the
/// detections, all the other keys, and `part` and `parts`. Throws Error if there is no such split.
std::vector<std::string> split_into_datagrams(const FrameReport& report, std::size_t max_bytes);

}  // namespace tagd
