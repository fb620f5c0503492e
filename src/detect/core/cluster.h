#pragma once

#include <climits>
#include <cstdint>
#include <cstdlib>

#include "detect/core/crack.h"
#include "detect/core/host_device.h"

namespace tagd {

/// A cluster is all the cracks between one black and one white blob. With fewer it is no tag.
inline constexpr int kMinClusterCracks = 18;

/// Nor is one that encloses less.
inline constexpr int kMinClusterAreaPx = 20;

/// A smaller blob cannot enclose that much, even as a diagonal ring, so the back ends may leave it
/// out early or late without changing any result.
inline constexpr int kMinBlobPx = 8;

/// Longer clusters are thinned to about kThinnedPoints, evenly along their length.
inline constexpr int kMaxOutlinePoints = 128;
inline constexpr int kThinnedPoints = 108;

/// What the filter needs to know of a cluster. Parts add up in any order.
struct ClusterSums {
  int cracks = 0;
  int gradient_x = 0;  ///< With gradient_y: from one end of an open curve to the other, turned.
  int gradient_y = 0;
  /// The sum of position . gradient, modulo 2^32. Around a closed curve it is twice the area, and
  /// negative if the inside is white.
  std::uint32_t flux = 0;
  int min_x = INT_MAX;
  int min_y = INT_MAX;
  int max_x = 0;
  int max_y = 0;

  /// Adds `count` cracks like `first`, side by side to its right.
  TAGD_HOST_DEVICE void add(Crack first, int count = 1) {
    const int gradient = (1 - 2 * static_cast<int>(first.first_is_white())) * count;
    cracks += count;
    (first.between_rows() ? gradient_y : gradient_x) += gradient;
    flux += static_cast<std::uint32_t>(gradient * (first.between_rows() ? first.y : first.x));
    min_x = lesser(min_x, first.x);
    min_y = lesser(min_y, first.y);
    max_x = greater(max_x, first.x + count - 1);
    max_y = greater(max_y, first.y);
  }

  TAGD_HOST_DEVICE void add(const ClusterSums& part) {
    cracks += part.cracks;
    gradient_x += part.gradient_x;
    gradient_y += part.gradient_y;
    flux += part.flux;
    min_x = lesser(min_x, part.min_x);
    min_y = lesser(min_y, part.min_y);
    max_x = greater(max_x, part.max_x);
    max_y = greater(max_y, part.max_y);
  }

  /// Four times the area around the middle of the bounds. Exact for clusters of a quad's length.
  [[nodiscard]] TAGD_HOST_DEVICE int signed_area_x4() const {
    return static_cast<int>(2 * flux - static_cast<std::uint32_t>(gradient_x) * (min_x + max_x) -
                            static_cast<std::uint32_t>(gradient_y) * (min_y + max_y));
  }
};

/// Which kinds of border the wanted families have.
struct Polarities {
  bool normal;
  bool reversed;
};

/// The cluster filter. A convex outline has exactly as many cracks as its bounding box has, so
/// ragged, open and thin clusters are known before their points are looked at.
TAGD_HOST_DEVICE bool may_be_tag(const ClusterSums& sums, Polarities wanted) {
  constexpr int kLeakCracks = 120;  // What a small tag's outline gains where its border leaks.
  const int half_box = sums.max_x - sums.min_x + sums.max_y - sums.min_y;
  const int fewest_cracks = greater(kMinClusterCracks, 3 * half_box / 2);
  const int most_cracks = lesser(5 * half_box, 5 * half_box / 2 + kLeakCracks);
  if (sums.cracks < fewest_cracks || sums.cracks > most_cracks) return false;
  const int gap_px = std::abs(sums.gradient_x) + std::abs(sums.gradient_y);
  if (4 * gap_px > sums.cracks) return false;
  const int area_x4 = sums.signed_area_x4();
  if (!(area_x4 < 0 ? wanted.reversed : wanted.normal)) return false;
  // A tag seen at 85 degrees, lying diagonally, fills a 32nd of half_box squared.
  return std::abs(area_x4) >= greater(4 * kMinClusterAreaPx, squared(half_box) / 8);
}

/// A cluster that passed the filter.
struct Outline {
  int view;
  int center_x2;  ///< The middle of the bounds, in half pixels of the view.
  int center_y2;
  int keep_q16;  ///< The share of its cracks that become points, in 65536ths.
  bool reversed;

  Outline() = default;
  TAGD_HOST_DEVICE Outline(int view_index, const ClusterSums& sums)
      : view(view_index),
        center_x2(sums.min_x + sums.max_x + 1),
        center_y2(sums.min_y + sums.max_y + 1),
        keep_q16(sums.cracks <= kMaxOutlinePoints ? 1 << 16 : (kThinnedPoints << 16) / sums.cracks),
        reversed(sums.signed_area_x4() < 0) {}

  /// Thinning goes by position, so it does not depend on the order in which cracks arrive.
  [[nodiscard]] TAGD_HOST_DEVICE bool keeps(Crack crack) const {
    return ((crack.between_rows() ? crack.x : crack.y) * keep_q16 & 0xffff) < keep_q16;
  }

  bool operator==(const Outline&) const = default;
};

}  // namespace tagd
