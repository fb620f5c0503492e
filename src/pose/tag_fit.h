#pragma once

#include <array>
#include <variant>

#include "pose/corners.h"
#include "pose/rivals.h"
#include "tagd/pose_solver.h"

namespace tagd {

/// One tag, solved alone.
struct TagFit {
  TagPose result;
  std::array<Minimum, 2> minima;  ///< The tag in the camera, the likelier first.
  double size_m = 0;
  Vec8 pixels;
  Mat8 noise;                           ///< The covariance of the pixels.
  Eigen::Matrix<double, 8, 6> by_step;  ///< At the first minimum.
  LensEffect by_lens_error;
};

/// `map` is that of `lens`. A status says why there is no fit.
std::variant<TagFit, PoseStatus> fit_tag(const Detection& tag, double size_m, const Lens& lens,
                                         const LensMap<double>& map,
                                         const Uncertainty& uncertainty);

}  // namespace tagd
