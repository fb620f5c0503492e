#include "outputs/mavlink/odometer.h"

#include "base/clock.h"
#include "pose/axes.h"
#include "pose/rigid.h"

namespace tagd {
namespace {

constexpr std::chrono::milliseconds kLeastSpan{60};
constexpr std::chrono::milliseconds kMostSpan{600};

/// Both of a step's halves.
Mat6 turning(const Mat3& rotation) {
  Mat6 both;
  both << rotation, Mat3::Zero(), Mat3::Zero(), rotation;
  return both;
}

/// Left and up become right and down, in the layout as in the body.
PoseEstimate with_z_down(PoseEstimate estimate) {
  const Mat6 turn = turning(to_rigid(kHalfTurnAboutX).rotation);
  estimate.pose = kHalfTurnAboutX.compose(estimate.pose).compose(kHalfTurnAboutX);
  Eigen::Map<Mat6> covariance(estimate.covariance.data());
  covariance = turn * covariance * turn.transpose();
  return estimate;
}

}  // namespace

std::optional<mavlink::Odometry> Odometer::add(std::chrono::nanoseconds time,
                                               const PoseEstimate& robot) {
  if (!poses_.empty() && time <= poses_.back().time) return std::nullopt;
  poses_.push_back({time, with_z_down(robot)});
  while (poses_.size() > kMaxPoses || time - poses_.front().time > kMostSpan ||
         (poses_.size() > 2 && time - poses_.front().time > kWindow &&
          time - poses_[1].time >= kLeastSpan)) {
    poses_.pop_front();
  }
  if (time - poses_.front().time < kLeastSpan) return std::nullopt;

  const auto age_s = [&](const Timed& pose) { return to_ms(time - pose.time) / 1000; };
  double mean_age_s = 0;
  for (const Timed& pose : poses_) mean_age_s += age_s(pose) / static_cast<double>(poses_.size());
  const Rigid now = to_rigid(poses_.back().body.pose);
  double spread = 0;
  Vec6 sum = Vec6::Zero();
  Mat6 sum_covariance = Mat6::Zero();
  for (const Timed& pose : poses_) {
    const double lever_s = mean_age_s - age_s(pose);
    spread += lever_s * lever_s;
    sum += lever_s * step_between(now, to_rigid(pose.body.pose));
    sum_covariance += lever_s * lever_s * Mat6(pose.body.covariance.data());
  }

  const Mat6 to_speed = turning(now.rotation.transpose()) / spread;
  mavlink::Odometry odometry = {time, poses_.back().body, {}, {}};
  Vec6::Map(odometry.speed.data()) = to_speed * sum;
  Mat6::Map(odometry.speed_covariance.data()) = to_speed * sum_covariance * to_speed.transpose();
  return odometry;
}

}  // namespace tagd
