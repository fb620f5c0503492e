#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "calibrate/lens/lens_fit.h"

namespace tagd {

/// Of the distance from the axis, in the model's polynomials.
enum class HighestPower : std::uint8_t { kFree, kZero };

struct LensSolution {
  Lens lens;
  /// LensFit::focal_sigma, were each coordinate of each corner uncertain by a pixel.
  double focal_sigma_per_px = 0;
};

/// Least squares over the lens and the views' poses, by OpenCV. Sets each corner's residual.
/// Nothing if the solver fails, or ends on a lens that no camera has.
std::optional<LensSolution> solve_lens(std::span<BoardView> views, FrameSize size, FitModel model,
                                       HighestPower highest);

}  // namespace tagd
