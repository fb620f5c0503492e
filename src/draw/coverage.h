#pragma once

#include <span>

#include "draw/image.h"
#include "draw/projection.h"

namespace tagd {

/// For a box of a frame's pixels, the share of each one's area that lies inside some shapes.
struct Coverage {
  int left = 0;
  int top = 0;
  Image<float> shares;
};

/// Exact areas, not samples. The shapes must all wind the same way; they may touch, overlap, and
/// reach outside the frame.
Coverage measure_coverage(std::span<const Quadrangle> shapes, int frame_width, int frame_height);

}  // namespace tagd
