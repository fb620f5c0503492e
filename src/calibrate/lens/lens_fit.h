#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "calibrate/board/board_view.h"
#include "tagd/lens.h"

namespace tagd {

enum class FitModel : std::uint8_t {
  kStandard,  ///< k1 k2 p1 p2 k3
  kRational,  ///< And k4 k5 k6, for wide lenses.
  kFisheye,
};

struct LensFit {
  Lens lens;
  std::vector<BoardView> views;  ///< Those that were used, with their residuals.
  std::vector<std::string> dropped_views;
  int corners = 0;
  int dropped_corners = 0;  ///< From the views that were used.
  double rms_px = 0;
  /// One standard deviation of the worse focal length, as a share of it, if the model is right and
  /// the corners' errors are independent.
  double focal_sigma = 0;
};

/// False if the model folds over, or passes 89 degrees, inside the frame.
bool has_all_rays(const Lens& lens);

/// Fits, drops the views and corners that stand out, and fits again. Nothing if the solver fails.
std::optional<LensFit> fit_lens(std::vector<BoardView> views, FrameSize size, FitModel model);

}  // namespace tagd
