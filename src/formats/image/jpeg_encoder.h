#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "detect/core/gray.h"
#include "tagd/frame.h"

namespace tagd {

/// The grey levels that the detector sees: the frame's own bytes, or else a copy in `storage`.
GrayView gray_of(const FrameView& frame, std::vector<std::uint8_t>& storage);

/// Each square of `scale` pixels becomes one, and what is left at the right and the bottom is cut.
std::string shrunk_jpeg(const GrayView& gray, int scale);

}  // namespace tagd
