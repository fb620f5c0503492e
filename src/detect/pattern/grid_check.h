#pragma once

#include <array>
#include <cmath>

#include "detect/core/codebook.h"
#include "detect/core/geometry.h"
#include "detect/core/host_device.h"

namespace tagd {

/// How far each line of a fitted grid would move if it were free to. An object that hides a whole
/// side of a tag passes for that side, and then no one grid fits every line.
class GridCheck {
 public:
  template <typename Team>
  TAGD_HOST_DEVICE void clear(const Team& team) {
    team.for_each(2 * kLines, [&](int line) { sums_[line] = {}; });
  }

  /// Within a for_each. `slope` is of the sample's level, per pixel that it moves along each axis.
  template <typename Team>
  TAGD_HOST_DEVICE void add(const Team& team, int vertex_index, Vec2 slope, float residual) {
    const bool across_x = std::abs(slope.x) > std::abs(slope.y);
    Sums& sums = sums_[across_x ? vertex_index % kLines : kLines + vertex_index / kLines];
    // Bounded, so that the sums fit whatever the model has become.
    const float steeper = clamped(across_x ? slope.x : slope.y, -255.0F, 255.0F);
    team.add_to(sums.pull, static_cast<int>(kUnits * steeper * clamped(residual, -255.0F, 255.0F)));
    team.add_to(sums.stiffness, static_cast<int>(kUnits * steeper * steeper));
  }

  /// The largest move, less what `noise` in levels could account for.
  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE float largest_shift_px(const Team& team, float noise) {
    team.for_each(2 * kLines, [&](int line) {
      const float stiffness = static_cast<float>(sums_[line].stiffness) / kUnits + 1;
      const float pull = std::abs(static_cast<float>(sums_[line].pull) / kUnits);
      shifts_px_[line] = (pull - 3.0F * noise * std::sqrt(stiffness)) / stiffness;
    });
    float largest = 0;
    for (const float shift_px : shifts_px_) largest = greater(largest, shift_px);
    return largest;
  }

 private:
  static constexpr int kLines = kMaxTagCells + 1;
  static constexpr float kUnits = 8;

  struct Sums {
    int pull;
    int stiffness;
  };

  std::array<Sums, 2 * kLines> sums_;
  std::array<float, 2 * kLines> shifts_px_;
};

}  // namespace tagd
