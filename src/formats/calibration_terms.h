#pragma once

#include <span>

#include "tagd/lens.h"

namespace tagd {

/// A lens as ROS describes it, in a file and in a message.
struct RosLensTerms {
  const char* model;
  std::span<const double> d;  ///< It points into the lens.
  std::array<double, 9> k;
  std::array<double, 9> r;
  std::array<double, 12> p;
};

inline RosLensTerms ros_terms_of(const Lens& lens) {
  const std::span<const double> all = lens.coefficients;
  const auto suffices = [&](std::size_t count) {
    return std::ranges::all_of(all.subspan(count), [](double value) { return value == 0; });
  };
  const bool is_fisheye = lens.model == LensModel::kFisheye;
  const std::size_t count = is_fisheye ? 4 : suffices(5) ? 5 : suffices(8) ? 8 : 12;
  const char* const standard_name = count == 5 ? "plumb_bob" : "rational_polynomial";
  return {is_fisheye ? "equidistant" : standard_name,
          all.first(count),
          {lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1},
          {1, 0, 0, 0, 1, 0, 0, 0, 1},
          {lens.fx, 0, lens.cx, 0, 0, lens.fy, lens.cy, 0, 0, 0, 1, 0}};
}

}  // namespace tagd
