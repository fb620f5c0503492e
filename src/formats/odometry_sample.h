#pragma once

#include <chrono>
#include <cmath>

#include "tagd/error.h"

namespace tagd {

/// Where a robot's wheels and gyro put it, from any origin: x forward, y left, yaw anticlockwise.
struct OdometrySample {
  std::chrono::nanoseconds time;
  double x_m;
  double y_m;
  double yaw_rad;

  bool operator==(const OdometrySample&) const = default;
};

/// Throws InputError for numbers that no robot reports, in whatever units.
inline const OdometrySample& checked(const OdometrySample& sample) {
  constexpr double kMaxMagnitude = 1e12;
  constexpr std::chrono::nanoseconds kMaxTime{std::int64_t{1} << 62};
  const bool is_timely = sample.time > -kMaxTime && sample.time < kMaxTime;
  if (is_timely && std::hypot(sample.x_m, sample.y_m, sample.yaw_rad) < kMaxMagnitude)
    return sample;
  throw InputError("the odometry has an impossible number");
}

}  // namespace tagd
