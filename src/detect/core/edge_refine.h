#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/host_device.h"

namespace tagd {

struct RefineEffort {
  int stations;    ///< At most this many per side, and at most 64.
  float reach_px;  ///< How far from the present side the edge may lie; at most 12.
};

/// Weighted least squares for offset = intercept + slope * station, in exact sums.
struct OffsetFit {
  static constexpr float kUnitsPerPx = 128;
  static constexpr int kMaxWeight = 255;

  int weight = 0;
  int station = 0;
  int offset = 0;
  int station_squared = 0;
  int stations = 0;
  std::uint32_t offset_squared = 0;  // Over 16, to stay under 2^32.
  int product = 0;  // Under 64 stations * 255 * 64 * (12 px * 128), which is 2^30.6.

  TAGD_HOST_DEVICE void add(int at, float offset_px, int point_weight) {
    const int units = rounded(offset_px * kUnitsPerPx);
    weight += point_weight;
    station += point_weight * at;
    offset += point_weight * units;
    station_squared += point_weight * at * at;
    product += point_weight * at * units;
    stations += static_cast<int>(point_weight > 0);
    offset_squared += point_weight * (units * units / 4) / 4;
  }

  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE OffsetFit summed(const Team& team) const {
    return {team.sum(weight),          team.sum(station),  team.sum(offset),
            team.sum(station_squared), team.sum(stations), team.sum(offset_squared),
            team.sum(product)};
  }

  /// Zero unless two stations have weight.
  [[nodiscard]] TAGD_HOST_DEVICE std::int64_t spread() const {
    return std::int64_t{weight} * station_squared - std::int64_t{station} * station;
  }

  /// x is the intercept in pixels, and y the slope in pixels a station.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 solve() const {
    const auto intercept = std::int64_t{offset} * station_squared - std::int64_t{product} * station;
    const auto slope = std::int64_t{weight} * product - std::int64_t{station} * offset;
    return Vec2{static_cast<float>(intercept), static_cast<float>(slope)} *
           (1 / (kUnitsPerPx * static_cast<float>(spread())));
  }

  /// Of the solved line's ends, in square pixels: four times that of the stations' mean.
  [[nodiscard]] TAGD_HOST_DEVICE float end_variance(Vec2 solution) const {
    const float explained =
        kUnitsPerPx * dot(solution, {static_cast<float>(offset), static_cast<float>(product)});
    const float left = greater(16 * static_cast<float>(offset_squared) - explained, 0.0F);
    return 4 * left /
           (squared(kUnitsPerPx) * static_cast<float>(weight * greater(stations - 2, 1)));
  }
};

/// A row or a column of pixels that crosses an edge.
struct EdgeProfile {
  const std::uint8_t* pixels;
  std::ptrdiff_t step_bytes;
  int length_px;

  /// Adds the edge near `expected` to `fit`: the centroid of the squared slopes that have the sign
  /// `toward_white`, under a window. Whole pixels are read, so nothing is interpolated.
  TAGD_HOST_DEVICE void locate(float expected, float reach_px, int toward_white, int station,
                               OffsetFit& fit) const {
    const int first = greater(static_cast<int>(expected - reach_px) + 1, 1);
    const int last = lesser(static_cast<int>(expected + reach_px), length_px - 2);
    float mass = 0;
    float moment = 0;
    // A fixed number at a time, so that a kernel waits for memory once rather than for each pixel.
    constexpr int kSlopes = 8;
    for (int start = first; start <= last; start += kSlopes) {
      std::array<int, kSlopes + 2> levels{};
      TAGD_UNROLL
      for (int i = 0; i < kSlopes + 2; ++i)
        levels[i] = pixels[lesser(start - 1 + i, last + 1) * step_bytes];
      TAGD_UNROLL
      for (int i = 0; i < kSlopes; ++i) {
        const int slope = start + i <= last ? toward_white * (levels[i + 2] - levels[i]) : 0;
        const float offset = static_cast<float>(start + i) - expected;
        const float share = static_cast<float>(squared(greater(slope, 0))) *
                            (reach_px * reach_px - offset * offset);
        mass += share;
        moment += share * offset;
      }
    }
    if (mass < 1) return;
    const int weight = lesser(static_cast<int>(std::sqrt(mass) / reach_px), OffsetFit::kMaxWeight);
    fit.add(station, moment / mass, weight);
  }
};

struct RefinedSide {
  Line line;
  float end_variance = 1;  ///< In square pixels; by default that of an outline.
};

struct RefinedQuad {
  Corners corners;
  float corner_sigma_px;
};

/// The edge near the side from corners[0] to corners[1], or that side if there is none.
template <typename Team>
TAGD_HOST_DEVICE RefinedSide refine_side(const Team& team, const GrayView& image,
                                         const Corners& corners, bool reversed, int border_cells,
                                         RefineEffort effort) {
  const Line side{corners[0], corners[1] - corners[0]};
  // From here on x is the axis along which the side runs more, and y the one that is scanned.
  const bool steep = std::abs(side.direction.y) > std::abs(side.direction.x);
  const auto swapped = [steep](Vec2 v) { return steep ? Vec2{v.y, v.x} : v; };
  const Vec2 from = swapped(side.point);
  const Vec2 run = swapped(side.direction);
  const int toward_white = ((run.x > 0) != steep) == reversed ? 1 : -1;
  const float slope = run.y / run.x;
  const auto last_x = static_cast<float>((steep ? image.height : image.width) - 1);
  const int scan_px = steep ? image.width : image.height;

  // The next edge that looks the same lies two cells away.
  const float cell_px = area(corners) / (std::abs(run.x) * static_cast<float>(border_cells));
  const float reach_px = clamped(cell_px, 2.0F, effort.reach_px);

  // Near a corner, the other side bends the edge.
  const float trim_px = 1 + 0.03F * std::abs(run.x);
  const float begin = clamped(lesser(from.x, from.x + run.x) + trim_px, 0.0F, last_x);
  const float end = clamped(greater(from.x, from.x + run.x) - trim_px, 0.0F, last_x);
  const int columns = rounded(end) - rounded(begin) + 1;
  if (columns < 2) return {side};
  const int step = divide_up(columns, effort.stations);
  const int first_x = rounded(begin) + (columns - 1) % step / 2;
  const float first_y = from.y + slope * (static_cast<float>(first_x) - from.x);
  const float rise = slope * static_cast<float>(step);

  OffsetFit fit;
  team.for_each(divide_up(columns, step), [&](int station) {
    const int x = first_x + station * step;
    const float y = first_y + rise * static_cast<float>(station);
    if (!(y > 0 && y < static_cast<float>(scan_px - 1))) return;
    const EdgeProfile profile = steep ? EdgeProfile{image.row(x), 1, scan_px}
                                      : EdgeProfile{image.pixels + x, image.stride_bytes, scan_px};
    profile.locate(y, reach_px, toward_white, station, fit);
  });
  fit = fit.summed(team);
  if (fit.spread() == 0) return {side};
  const Vec2 change = fit.solve();
  return {{swapped({static_cast<float>(first_x), first_y + change.x}),
           swapped({static_cast<float>(step), rise + change.y})},
          fit.end_variance(change)};
}

/// Moves a proper quad's sides onto the edges in the full-size frame. The result is proper too.
template <typename Team>
TAGD_HOST_DEVICE RefinedQuad refine_edges(const Team& team, const GrayView& image, Corners corners,
                                          bool reversed, int border_cells, RefineEffort effort) {
  constexpr float kLeastVariance = 1e-4F;  // The method's own error, on a frame without noise.
  const std::array<RefinedSide, 4> sides = team.for_four([&](const auto& part, int i) {
    return refine_side(part, image, turned(corners, i), reversed, border_cells, effort);
  });
  float variance = kLeastVariance;
  for (const RefinedSide& side : sides) variance += side.end_variance / 4;
  const Corners refined =
      corners_between({sides[0].line, sides[1].line, sides[2].line, sides[3].line});
  return is_proper_quad(refined) ? RefinedQuad{refined, std::sqrt(variance)}
                                 : RefinedQuad{corners, 1};
}

}  // namespace tagd
