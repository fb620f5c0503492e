#include <cmath>

#include "pose/motion.h"
#include "tagd/robot_solver.h"

namespace tagd {

void HeadingHistory::add(std::int64_t time_ns, double yaw_rad) {
  if (time_ns < 0 || !std::isfinite(yaw_rad)) {
    throw InputError("a heading needs a time that is not negative, and a finite yaw");
  }
  const std::scoped_lock lock(mutex_);
  samples_.push_back({time_ns, wrapped(yaw_rad)});
  if (samples_.size() > kMaxSamples) samples_.pop_front();
}

std::optional<Heading> HeadingHistory::at(std::int64_t time_ns) const {
  const std::scoped_lock lock(mutex_);
  // Of the samples with times from `from_ns` to `to_ns`, the nearest to the time.
  const auto nearest = [&](std::int64_t from_ns, std::int64_t to_ns) {
    const Sample* best = nullptr;
    for (const Sample& sample : samples_) {
      if (sample.time_ns < from_ns || sample.time_ns > to_ns) continue;
      if (!best || std::abs(sample.time_ns - time_ns) <= std::abs(best->time_ns - time_ns)) {
        best = &sample;
      }
    }
    return best;
  };
  if (time_ns < 0 || time_ns > INT64_MAX - kStaleAfterNs) return std::nullopt;
  const Sample* before = nearest(time_ns - kStaleAfterNs, time_ns);
  if (!before) return std::nullopt;
  const double age_s = seconds_between(before->time_ns, time_ns);

  // Samples that come in a burst, with nearly the same time, would give a wild rate.
  constexpr std::int64_t kMinRateSpanNs = 4'000'000;
  const Sample* other = nearest(time_ns + 1, time_ns + kStaleAfterNs);
  if (!other) other = nearest(before->time_ns - kStaleAfterNs, before->time_ns - kMinRateSpanNs);
  if (!other) return Heading{before->yaw_rad, kUsualSpeedRadPerS * age_s};

  const double turn_rad = wrapped(other->yaw_rad - before->yaw_rad);
  const double rate_rad_per_s = turn_rad / seconds_between(before->time_ns, other->time_ns);
  // How far a parabola is from the line through two of its points.
  const double sigma_rad =
      kUsualAccelerationRadPerS2 / 2 * age_s * std::abs(seconds_between(other->time_ns, time_ns));
  return Heading{wrapped(before->yaw_rad + rate_rad_per_s * age_s), sigma_rad};
}

}  // namespace tagd
