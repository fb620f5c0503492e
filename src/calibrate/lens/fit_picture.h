#pragma once

#include <cstdint>
#include <vector>

#include "calibrate/lens/lens_fit.h"

namespace tagd {

struct FitPicture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgb;  ///< Rows without padding.
};

/// The frame with each corner and its residual, the cells that no corner reached, the part that the
/// model gives no ray, and a legend.
FitPicture draw_fit(const LensFit& fit);

}  // namespace tagd
