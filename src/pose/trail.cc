#include "pose/trail.h"

#include <cmath>

#include "pose/motion.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxMarks = 128;
constexpr double kMaxAgeS = 0.25;

/// Over less time than this, noise would swamp the difference of two poses.
constexpr double kLongEnoughS = 0.04;

}  // namespace

void Trail::add(std::int64_t time_ns, const PoseEstimate& estimate) {
  if (estimate.ambiguous) return;
  const Vec6 variances = Mat6(estimate.covariance.data()).diagonal();
  marks_.push_back({time_ns, to_rigid(estimate.pose), variances.head<3>().maxCoeff(),
                    variances.tail<3>().maxCoeff()});
  if (marks_.size() > kMaxMarks) marks_.pop_front();
}

Speed Trail::speed_at(std::int64_t time_ns) const {
  Speed speed = {.sigmas = step_sigmas(kUsualSpeedMPerS, kUsualSpeedRadPerS)};
  const Mark* earlier = nullptr;
  double span_s = 0;
  for (auto mark = marks_.rbegin(); mark != marks_.rend() && span_s < kLongEnoughS; ++mark) {
    if (std::abs(seconds_between(mark->time_ns, time_ns)) > kMaxAgeS) break;
    if (const double s = seconds_between(mark->time_ns, marks_.back().time_ns); s > span_s) {
      span_s = s;
      earlier = &*mark;
    }
  }
  if (earlier == nullptr) return speed;

  const Mark& later = marks_.back();
  const Vec6 mean = step_between(earlier->pose, later.pose) / span_s;
  const double age_s = std::abs(seconds_between(later.time_ns, time_ns)) + span_s / 2;
  const auto adopt = [&](int first, const Vec3& value, double variance, double acceleration) {
    const double sigma = std::hypot(std::sqrt(variance) / span_s, acceleration * age_s);
    if (sigma >= speed.sigmas[first]) return;
    speed.mean.segment<3>(first) = value;
    speed.sigmas.segment<3>(first).setConstant(sigma);
  };
  adopt(0, mean.head<3>(), earlier->shift_variance + later.shift_variance,
        kUsualAccelerationMPerS2);
  adopt(3, later.pose.rotation.transpose() * mean.tail<3>(),
        earlier->turn_variance + later.turn_variance, kUsualAccelerationRadPerS2);
  return speed;
}

}  // namespace tagd
