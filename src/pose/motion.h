#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>

namespace tagd {

/// What a competition robot can do, as standard deviations.
inline constexpr double kUsualAccelerationMPerS2 = 10;
inline constexpr double kUsualAccelerationRadPerS2 = 20;
inline constexpr double kUsualSpeedMPerS = 3;
inline constexpr double kUsualSpeedRadPerS = 3;

/// For any two times, without overflow.
inline double seconds_between(std::int64_t from_ns, std::int64_t to_ns) {
  return static_cast<double>(static_cast<long double>(to_ns) - from_ns) * 1e-9;
}

/// The same angle, from -pi to pi.
inline double wrapped(double angle_rad) { return std::remainder(angle_rad, 2 * std::numbers::pi); }

}  // namespace tagd
