#pragma once

#include <string>

#include "formats/result/frame_report.h"

namespace tagd {

/// One JSON object, without a line end. Bytes of `source` that are not UTF-8 become U+FFFD.
std::string to_json(const FrameReport& report);

}  // namespace tagd
