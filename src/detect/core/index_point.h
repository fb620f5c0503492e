#pragma once

#include <cstdint>
#include <cstdlib>
#include <limits>

#include "detect/core/cluster.h"
#include "detect/core/crack.h"
#include "detect/core/host_device.h"
#include "tagd/frame.h"

namespace tagd {

/// Rises clockwise on the screen from 0, to the left, to 65535, as an angle does but not evenly.
TAGD_HOST_DEVICE std::uint16_t pseudo_angle(int x, int y) {
  constexpr int kQuarter = 1 << 14;
  const int span = greater(std::abs(x) + std::abs(y), 1);
  const int rise = static_cast<int>(static_cast<float>(y * kQuarter) / static_cast<float>(span));
  return static_cast<std::uint16_t>(x >= 0 ? 2 * kQuarter + rise : -rise);
}

/// The key that gives a point its index around its outline. One outline is sorted at a time, so the
/// key need not say which.
struct alignas(8) IndexPoint {
  std::int16_t y;  ///< The crack's middle from the outline's centre, in half pixels of the view.
  std::int16_t x;
  std::uint16_t angle;

  static_assert(kMaxFrameSidePx + 1 <= std::numeric_limits<std::int16_t>::max());

  /// The position alone, since the angle is worth finding only for the points that are kept.
  TAGD_HOST_DEVICE static IndexPoint unordered(Crack crack, const Outline& outline) {
    return {static_cast<std::int16_t>(crack.y + crack.next_y() - outline.center_y2),
            static_cast<std::int16_t>(crack.x + crack.next_x() - outline.center_x2), 0};
  }

  [[nodiscard]] TAGD_HOST_DEVICE IndexPoint with_angle() const {
    return {y, x, pseudo_angle(x, y)};
  }

  /// By angle, then position. No two points of an outline tie, so their order is unique.
  [[nodiscard]] TAGD_HOST_DEVICE std::uint64_t order() const {
    return std::uint64_t{angle} << 32 | std::uint32_t{static_cast<std::uint16_t>(x)} << 16 |
           static_cast<std::uint16_t>(y);
  }

  bool operator==(const IndexPoint&) const = default;
};

}  // namespace tagd
