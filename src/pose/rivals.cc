#include "pose/rivals.h"

#include <algorithm>
#include <cmath>

#include "detect/core/host_device.h"

namespace tagd {
namespace {

constexpr double kPlausibleRatio = 0.01;
constexpr double kAmbiguousTurnRad = radians(10);

/// With this share, the rival is inside the 95% ellipsoid, whose squared radius is 12.6.
constexpr double kMinRivalShare = 0.1;

}  // namespace

double likelihood_ratio(const Minimum& best, const Minimum& rival) {
  return std::exp(std::min(best.cost - rival.cost, 0.0) / 2);
}

PoseEstimate weigh_rivals(const Minimum& best, const Mat6& covariance, const Minimum& rival) {
  // Where the two minima have merged, what is left is one wide valley. The norm of its covariance
  // is at least, and nearly, the variance along it.
  const double turn_variance = covariance.bottomRightCorner<3, 3>().norm();
  const double valley_ratio = std::exp(-squared(kAmbiguousTurnRad) / turn_variance / 2);
  PoseEstimate estimate = {.pose = to_pose(best.pose), .ambiguous = valley_ratio > kPlausibleRatio};

  Eigen::Map<Mat6> widened(estimate.covariance.data());
  widened = (covariance + covariance.transpose()) / 2;
  if (const double ratio = likelihood_ratio(best, rival); ratio > kPlausibleRatio) {
    const Vec6 step = step_between(best.pose, rival.pose);
    const Mat6 spread = step * step.transpose();
    widened += std::max(ratio / (1 + ratio), kMinRivalShare) * spread;
    estimate.ambiguous |= step.tail<3>().norm() > kAmbiguousTurnRad;
  }
  return estimate;
}

}  // namespace tagd
