#pragma once

#include <optional>
#include <span>

#include "detect/core/gray.h"
#include "tagd/detection.h"

namespace tagd {

/// What helps to set a camera's focus and exposure.
struct PictureQuality {
  /// A strong edge's contrast over its steepest step: 1 for a perfect edge, and about 2.5 sigma for
  /// a Gaussian blur. It is the median along rows or along columns, whichever is worse, since
  /// motion blurs one way. Nothing if the picture has too few edges.
  std::optional<double> edge_width_px;
  /// The share of pixels that are fully white, around the tags if there are any: a lamp elsewhere
  /// does no harm.
  double clipped_share = 0;
  double mean_level = 0;  ///< Of the same pixels.
};

/// From a sample of the rows and columns.
PictureQuality measure_quality(const GrayView& gray, std::span<const Detection> tags);

}  // namespace tagd
