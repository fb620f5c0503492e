#pragma once

#include <cmath>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/core/host_device.h"

namespace tagd {

/// Sums over weighted points in a local frame. They are exact, so their order does not matter.
struct Moments {
  std::int32_t weight;
  std::int32_t x;
  std::int32_t y;
  std::int64_t xx;
  std::int64_t xy;
  std::int64_t yy;

  TAGD_HOST_DEVICE void add(int point_x, int point_y, int point_weight) {
    const int weighted_x = point_weight * point_x;
    const int weighted_y = point_weight * point_y;
    weight += point_weight;
    x += weighted_x;
    y += weighted_y;
    xx += std::int64_t{weighted_x} * point_x;
    xy += std::int64_t{weighted_x} * point_y;
    yy += std::int64_t{weighted_y} * point_y;
  }

  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE Moments summed(const Team& team) const {
    return {team.sum(weight), team.sum(x), team.sum(y), team.sum(xx), team.sum(xy), team.sum(yy)};
  }
};

/// The line with the least squared distances to some points, which must not all coincide.
class LineFit {
 public:
  TAGD_HOST_DEVICE explicit LineFit(const Moments& sums)
      : weight_(static_cast<float>(sums.weight)),
        sum_{static_cast<float>(sums.x), static_cast<float>(sums.y)} {
    // Centred in integers: in float, the cancellation would swamp a straight side's error.
    const std::int64_t xx = sums.weight * sums.xx - std::int64_t{sums.x} * sums.x;
    const std::int64_t yy = sums.weight * sums.yy - std::int64_t{sums.y} * sums.y;
    xy_ = static_cast<float>(2 * (sums.weight * sums.xy - std::int64_t{sums.x} * sums.y));
    trace_ = static_cast<float>(xx + yy);
    stretch_ = static_cast<float>(xx - yy);
    gap_ = std::sqrt(stretch_ * stretch_ + xy_ * xy_);
  }

  [[nodiscard]] TAGD_HOST_DEVICE float mean_squared_error() const {
    return greater(0.0F, trace_ - gap_) / (2 * squared(weight_));
  }

  /// Its direction is zero if the points spread alike in every direction.
  [[nodiscard]] TAGD_HOST_DEVICE Line line() const {
    const Vec2 axis = stretch_ >= 0 ? Vec2{stretch_ + gap_, xy_} : Vec2{xy_, gap_ - stretch_};
    return {sum_ * (1 / weight_), axis};
  }

 private:
  float weight_;
  Vec2 sum_;
  // Of the covariance times weight squared, with eigenvalues (trace_ +- gap_) / 2.
  float xy_;
  float trace_;
  float stretch_;
  float gap_;
};

}  // namespace tagd
