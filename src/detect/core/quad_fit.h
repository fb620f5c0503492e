#pragma once

#include <array>
#include <climits>
#include <cstdint>
#include <cstdlib>

#include "detect/core/cluster.h"
#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "detect/core/index_point.h"
#include "detect/core/line_fit.h"
#include "detect/core/view.h"

namespace tagd {

/// Four corners in the frame that may be a tag's.
struct Quad {
  Corners corners;
  int view;
  bool reversed;

  bool operator==(const Quad&) const = default;
};

/// Fits a quad to an outline from outside: the corners are the four points that span the most area,
/// and a side ignores points that lie well inside it. So a tag is still found when its thin border
/// leaks, and its outline wanders in among the data cells.
template <typename Team>
class QuadFitter {
 public:
  /// The points are in IndexPoint order.
  TAGD_HOST_DEVICE QuadFitter(const Team& team, const IndexPoint* points, int count,
                              const Outline& outline)
      : team_(team),
        points_(points),
        count_(count),
        outline_(outline),
        spacing_px_(65536.0F / static_cast<float>(outline.keep_q16)) {}

  TAGD_HOST_DEVICE bool fit(View view, Quad& quad) const {
    if (count_ < 4) return false;
    const std::array<int, 4> at = find_corners();
    // Four different points go round the outline once if their order falls exactly once.
    int falls = 0;
    for (int i = 0; i < 4; ++i) {
      if (at[i] == at[(i + 1) % 4]) return false;
      falls += static_cast<int>(at[(i + 1) % 4] < at[i]);
    }
    if (falls != 1) return false;

    // A side that fails has no direction, and so makes no proper quad.
    const std::array<Line, 4> sides = team_.for_four([&](const auto& part, int i) {
      const std::array<int, 4> ends = turned(at, i);
      return fit_side(part, ends[0], ends[1], view.takes_bowed_sides);
    });
    quad = {corners_between(sides), outline_.view, outline_.reversed};
    const Vec2 center_x2{static_cast<float>(outline_.center_x2),
                         static_cast<float>(outline_.center_y2)};
    for (Vec2& corner : quad.corners) corner = view.to_frame((corner + center_x2) * 0.5F);
    return is_proper_quad(quad.corners);
  }

 private:
  /// The first point with the highest score.
  template <typename Score>
  [[nodiscard]] TAGD_HOST_DEVICE int best_point(Score score) const {
    int top = INT_MIN;
    int top_index = INT_MAX;
    team_.for_each(count_, [&](int i) {
      const int own = score(points_[i].x, points_[i].y);
      top_index = own > top ? i : top_index;
      top = greater(own, top);
    });
    return team_.least(top == team_.most(top) ? top_index : INT_MAX);
  }

  /// The point farthest to the left on the screen, looking from one point to another.
  [[nodiscard]] TAGD_HOST_DEVICE int farthest_beside(int from, int to) const {
    const int dx = points_[to].x - points_[from].x;
    const int dy = points_[to].y - points_[from].y;
    return best_point([=](int x, int y) { return x * dy - y * dx; });
  }

  [[nodiscard]] TAGD_HOST_DEVICE int area_x2(int a, int b, int c) const {
    return std::abs((points_[b].x - points_[a].x) * (points_[c].y - points_[a].y) -
                    (points_[b].y - points_[a].y) * (points_[c].x - points_[a].x));
  }

  /// The two points farthest apart may be a diagonal or a side. Either way, choosing each diagonal
  /// again as the points farthest from the other one mostly ends at the corners.
  [[nodiscard]] TAGD_HOST_DEVICE std::array<int, 4> find_corners() const {
    std::array<int, 4> at{};
    at[0] = best_point([](int x, int y) { return x * x + y * y; });
    const IndexPoint first = points_[at[0]];
    at[2] = best_point([=](int x, int y) { return squared(x - first.x) + squared(y - first.y); });
    for (int round = 0; round < 3; ++round) {
      const std::array<int, 4> next = {farthest_beside(at[0], at[2]), at[2],
                                       farthest_beside(at[2], at[0]), at[0]};
      const bool settled = round > 0 && next[0] == at[1] && next[2] == at[3];
      at = next;
      if (settled) break;
    }
    // In a long, thin trapezoid it may end with two points at one corner. Then the weakest of the
    // four moves to where it adds more area.
    if (spacing_px_ > 2) move_weakest_corner(at);
    return at;
  }

  TAGD_HOST_DEVICE void move_weakest_corner(std::array<int, 4>& at) const {
    const auto own_area = [&](const std::array<int, 4>& from) {
      return area_x2(from[3], from[0], from[1]);
    };
    std::array<int, 4> kept = at;
    for (int i = 1; i < 4; ++i) {
      if (own_area(turned(at, i)) < own_area(kept)) kept = turned(at, i);
    }
    if (4 * own_area(kept) > area_x2(kept[1], kept[2], kept[3])) return;
    const int early = farthest_beside(kept[1], kept[2]);
    const int late = farthest_beside(kept[2], kept[3]);
    const int early_area = area_x2(kept[1], early, kept[2]);
    const int late_area = area_x2(kept[2], late, kept[3]);
    if (greater(early_area, late_area) <= own_area(kept)) return;
    at = early_area > late_area ? std::array{kept[1], early, kept[2], kept[3]}
                                : std::array{kept[1], kept[2], late, kept[3]};
  }

  /// Fails unless the points from `first` to `last` that lie near their chord are straight, and
  /// cover half of it. A long side that may bow then gets a second try, with more leeway.
  template <typename Part>
  [[nodiscard]] TAGD_HOST_DEVICE Line fit_side(const Part& part, int first, int last,
                                               bool may_bow) const {
    const IndexPoint from = points_[first];
    const int dx = points_[last].x - from.x;
    const int dy = points_[last].y - from.y;
    const float chord_px = 0.5F * length({static_cast<float>(dx), static_cast<float>(dy)});
    const float chord_cracks = 0.5F * static_cast<float>(std::abs(dx) + std::abs(dy));
    // Long sides, whose points are far apart, may bend with the lens.
    float max_depth_px = 0.35F * (1 + spacing_px_);
    float max_error_px2 = 1 + 0.1F * squared(spacing_px_);
    // One loop, so that a kernel holds one copy of it.
    TAGD_NO_UNROLL
    for (bool is_bowed = false;; is_bowed = true) {
      const int max_cross = static_cast<int>(4 * max_depth_px * chord_px);
      Moments sums{};
      part.for_each(last - first + (last < first ? count_ : 0) + 1, [&](int i) {
        const IndexPoint point = points_[first + i - (first + i < count_ ? 0 : count_)];
        const bool near = dx * (point.y - from.y) - dy * (point.x - from.x) <= max_cross;
        sums.add(point.x, point.y, static_cast<int>(near));
      });
      sums = sums.summed(part);
      if (static_cast<float>(2 * (sums.weight + 2)) * spacing_px_ >= chord_cracks) {
        const LineFit fit(sums);
        // The points are in half pixels.
        if (fit.mean_squared_error() <= 4 * max_error_px2) return fit.line();
      }
      constexpr float kMinBowedChordPx = 20;
      constexpr float kMaxBow = 0.12F;
      const float bow_px = kMaxBow * chord_px;
      if (is_bowed || !may_bow || chord_px < kMinBowedChordPx || bow_px <= max_depth_px) return {};
      max_depth_px = bow_px;
      max_error_px2 = greater(max_error_px2, squared(bow_px) / 8);
    }
  }

  const Team& team_;
  const IndexPoint* points_;
  int count_;
  Outline outline_;
  float spacing_px_;
};

}  // namespace tagd
