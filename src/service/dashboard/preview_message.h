#pragma once

#include <optional>
#include <string>

#include "detect/core/gray.h"
#include "formats/result/frame_report.h"
#include "tagd/lens.h"

namespace tagd {

/// A line of JSON with the result and the picture's quality, and then a small JPEG of the same
/// frame. Throws InputError if the lens does not suit the frame.
std::string preview_message(const GrayView& gray, const FrameReport& report,
                            const std::optional<Lens>& lens);

}  // namespace tagd
