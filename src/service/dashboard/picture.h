#pragma once

#include <algorithm>

#include "formats/image/jpeg_encoder.h"

namespace tagd {

inline constexpr int kMaxPreviewSidePx = 960;

/// The least whole factor that brings a frame down to the size of a preview.
inline int preview_scale(int width, int height, int most_side_px = kMaxPreviewSidePx) {
  return std::min({(std::max(width, height) - 1) / most_side_px + 1, width, height});
}

}  // namespace tagd
