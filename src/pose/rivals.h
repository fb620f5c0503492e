#pragma once

#include "pose/rigid.h"

namespace tagd {

/// A pose at which a fit came to rest.
struct Minimum {
  Rigid pose;
  double cost = 0;  ///< Chi squared: -2 log likelihood, but for a constant.
};

/// Of the rival to the best, from 0 to 1.
double likelihood_ratio(const Minimum& best, const Minimum& rival);

/// The estimate at the best minimum, without its error. Its covariance takes in a rival that is
/// likely enough. With no rival, pass the best twice.
PoseEstimate weigh_rivals(const Minimum& best, const Mat6& covariance, const Minimum& rival);

}  // namespace tagd
