#pragma once

#include <string>

#include "detect/core/gray.h"
#include "formats/result/frame_report.h"

namespace tagd {

/// A line of JSON with the result and the picture's quality, and then a small JPEG of the same
/// frame.
std::string preview_message(const GrayView& gray, const FrameReport& report);

}  // namespace tagd
