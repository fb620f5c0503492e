#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "pose/rigid.h"

namespace tagd {

/// A robot's place is x, y and z, and then roll, pitch and a yaw that does not wrap.
inline Rigid rigid_of(const Vec6& place) {
  return {
      rotation_by({0, 0, place[5]}) * rotation_by({0, place[4], 0}) * rotation_by({place[3], 0, 0}),
      place.head<3>()};
}

/// A robot's places through time, as a uniform cubic B-spline.
struct Path {
  static constexpr double kKnotS = 0.1;

  /// How four knots in a row make a place, and its rate of change.
  struct Blend {
    Eigen::Vector4d weights;
    Eigen::Vector4d rates;
  };

  double start_s = 0;       ///< The time of the second knot.
  std::vector<Vec6> knots;  ///< At least four.

  [[nodiscard]] double time_of_knot(std::size_t knot) const {
    return start_s + kKnotS * (static_cast<double>(knot) - 1);
  }

  /// Of the four that count at that time. Beyond the ends, the outermost go on.
  [[nodiscard]] int first_knot(double time_s) const {
    const double last = static_cast<double>(knots.size()) - 4;
    return static_cast<int>(std::clamp(std::floor((time_s - start_s) / kKnotS), 0.0, last));
  }

  [[nodiscard]] Blend blend(int first, double time_s) const {
    static const Eigen::Matrix4d kBasis =
        Eigen::Matrix4d{{1, -3, 3, -1}, {4, 0, -6, 3}, {1, 3, 3, -3}, {0, 0, 0, 1}} / 6;
    const double u = (time_s - start_s) / kKnotS - first;
    return {kBasis * Eigen::Vector4d(1, u, u * u, u * u * u),
            kBasis * Eigen::Vector4d(0, 1, 2 * u, 3 * u * u) / kKnotS};
  }

  [[nodiscard]] Vec6 at(double time_s) const {
    const int first = first_knot(time_s);
    const Eigen::Vector4d weights = blend(first, time_s).weights;
    Vec6 place = Vec6::Zero();
    for (int i = 0; i < 4; ++i) place += weights[i] * knots[first + i];
    return place;
  }
};

}  // namespace tagd
