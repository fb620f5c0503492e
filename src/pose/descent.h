#pragma once

#include <algorithm>
#include <optional>
#include <utility>

namespace tagd {

/// Gauss-Newton, with steps shortened until they lower the cost. A Point has a `cost`, which is chi
/// squared; the `step` to the lowest point of its linear model; and the `gain` in cost that the
/// model promises there. `move(point, share)` gives the Point after a share of the step, if any.
template <typename Point, typename Move>
Point descend(Point point, int max_moves, Move move) {
  // That near, the pose is within a thirtieth of a deviation of the minimum, unless it fits badly.
  const auto is_worth_it = [&](double share) {
    return point.gain * share > 1e-3 * (1 + point.cost);
  };
  double share = 1;
  for (int i = 0; i < max_moves && is_worth_it(share); ++i) {
    std::optional<Point> next = move(point, share);
    if (next && next->cost < point.cost) {
      point = std::move(*next);
      share = std::min(1.0, share * 2);
    } else {
      share /= 4;
    }
  }
  return point;
}

}  // namespace tagd
