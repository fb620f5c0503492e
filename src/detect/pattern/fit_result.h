#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/core/host_device.h"

namespace tagd {

/// How well a tag's pattern explains its pixels, and the corners at which it does so best.
struct PatternFit {
  enum Outcome : std::uint8_t {
    kSettled,  ///< Only then is the rest set.
    kFailed,
    kThickBorder,  ///< The code is that of a tag whose corners lie a cell further out.
    kMisprint,     ///< More bits are plainly wrong than may be corrected.
  };

  Outcome outcome;
  bool is_stark;        ///< No pixel is grey, so the model cannot tell where in one an edge lies.
  bool hides_cells;     ///< Some that are not as printed were left out.
  float outlier_share;  ///< Of the samples: those far from the model.
  float grid_shift_px;  ///< See GridCheck.
  Corners corners;
  /// As Detection::corner_covariance, in the order of `corners`.
  std::array<float, 64> covariance;
};

/// Whether the pixels say that there is no such tag.
TAGD_HOST_DEVICE bool refutes(const PatternFit& fit) {
  return fit.outcome == PatternFit::kThickBorder || fit.outcome == PatternFit::kMisprint;
}

TAGD_HOST_DEVICE float corner_sigma_px(const PatternFit& fit) {
  float trace = 0;
  for (int i = 0; i < 64; i += 9) trace += fit.covariance[i];
  return std::sqrt(trace / 8);
}

/// Whether the fitted corners are to be trusted over those from the edges.
TAGD_HOST_DEVICE bool explains_pixels(const PatternFit& fit) {
  constexpr float kMaxOutlierShare = 0.2F;
  constexpr float kMaxSigmaPx = 1;
  return fit.outcome == PatternFit::kSettled && is_proper_quad(fit.corners) &&
         fit.outlier_share <= kMaxOutlierShare && corner_sigma_px(fit) <= kMaxSigmaPx;
}

/// Over 1 if part of what was fitted is not where it should be.
TAGD_HOST_DEVICE float disorder(const PatternFit& fit) {
  // A hidden corner shows as outliers, a hidden side as a shift, and a sliver as some of each.
  constexpr float kMaxOutlierShare = 0.015F;
  constexpr float kMaxGridShiftPx = 0.35F;
  constexpr float kUnexplained = 1e6F;
  return explains_pixels(fit)
             ? fit.outlier_share / kMaxOutlierShare + fit.grid_shift_px / kMaxGridShiftPx
             : kUnexplained;
}

}  // namespace tagd
