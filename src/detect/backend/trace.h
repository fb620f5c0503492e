#pragma once

#include <cstdint>
#include <vector>

#include "detect/core/cluster.h"
#include "detect/core/crack.h"
#include "detect/core/index_point.h"
#include "detect/core/quad_fit.h"

namespace tagd {

/// The levels in ViewTrace::colors.
enum PixelColor : std::uint8_t { kBlackPixel = 0, kUnknownPixel = 127, kWhitePixel = 255 };

/// The pictures are by rows, without padding.
struct ViewTrace {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;
  std::vector<std::uint8_t> colors;
  /// A number per blob, of the back end's choice. It is 0 for an unknown pixel, and may be 0 for a
  /// blob of less than kMinBlobPx.
  std::vector<std::uint32_t> blobs;
};

struct OutlineTrace {
  Outline outline;
  std::vector<Crack> cracks;       ///< All of them, in no order.
  std::vector<IndexPoint> points;  ///< Thinned and sorted; none if too many were left.
};

/// What each stage made of a frame, for tests and pictures. Lists are in no order.
struct Trace {
  std::vector<ViewTrace> views;
  std::vector<OutlineTrace> outlines;
  std::vector<Quad> quads;
};

}  // namespace tagd
