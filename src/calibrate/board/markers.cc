#include "calibrate/board/markers.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "detect/families/family_table.h"

namespace tagd {
namespace {

constexpr int kManyMarkers = 8;
constexpr float kMaxDisagreement = 0.3F;  ///< In sides of a marker.

/// A marker that the board has, and what it says about the board around it.
struct Placed {
  int id;
  Point center_m;
  double side_m;
  Homography map;
  float side_px;  ///< The least distance between opposite sides.

  [[nodiscard]] Vec2 pixel_of(Point board_m) const {
    return map({static_cast<float>(0.5 + (board_m.x - center_m.x) / side_m),
                static_cast<float>(0.5 + (board_m.y - center_m.y) / side_m)});
  }
};

/// Two neighbours that agree.
struct Bond {
  Placed first;
  Placed second;
  Point middle_m;
};

struct Bonds {
  std::vector<Bond> good;
  int bad = 0;
};

std::vector<Placed> place(const Board& board, std::span<const Marker> markers, int turns,
                          bool is_flipped) {
  std::map<int, Placed> by_id;  // ArUco can give the inner outline of a large marker too.
  for (const Marker& marker : markers) {
    const std::optional<Point> center_m = board.marker_center_m(marker.id);
    if (!center_m || !is_proper_quad(marker.corners)) continue;
    Corners corners = turned(marker.corners, turns);
    const float side_px =
        area(corners) / std::max(length(corners[1] - corners[0]), length(corners[2] - corners[1]));
    if (is_flipped) std::ranges::reverse(corners);
    const Placed found = {marker.id, *center_m, board.marker_m, Homography(corners), side_px};
    Placed& kept = by_id.try_emplace(marker.id, found).first->second;
    if (side_px > kept.side_px) kept = found;
  }
  std::vector<Placed> placed;
  for (const auto& [id, marker] : by_id) placed.push_back(marker);
  return placed;
}

Bonds bond(const Board& board, std::span<const Placed> placed) {
  Bonds bonds;
  for (std::size_t i = 0; i < placed.size(); ++i) {
    for (const Placed& b : placed.first(i)) {
      const Placed& a = placed[i];
      const double apart_m = std::hypot(a.center_m.x - b.center_m.x, a.center_m.y - b.center_m.y);
      if (apart_m > 1.5 * board.pitch_m) continue;
      const Point middle_m = {(a.center_m.x + b.center_m.x) / 2, (a.center_m.y + b.center_m.y) / 2};
      const float side_px = std::sqrt(length(a.map.along_u) * length(a.map.along_v));
      if (length(a.pixel_of(middle_m) - b.pixel_of(middle_m)) < kMaxDisagreement * side_px) {
        bonds.good.push_back({a, b, middle_m});
      } else {
        ++bonds.bad;
      }
    }
  }
  return bonds;
}

/// On a ChArUco board, the point between two markers is a corner.
CornerGuess corner_between(const Board& board, const Bond& bond) {
  const auto& [a, b, middle_m] = bond;
  const auto line = [&](double at_m) {
    return static_cast<int>(std::lround(at_m / board.pitch_m));
  };
  const auto margin = static_cast<float>((board.pitch_m / board.marker_m - 1) / 2);
  return {.id = line(middle_m.y) * board.columns + line(middle_m.x),
          .board_m = middle_m,
          .pixel = (a.pixel_of(middle_m) + b.pixel_of(middle_m)) * 0.5F,
          .clear_px = margin * std::min(a.side_px, b.side_px)};
}

/// The corner of a tag, 0 to 3.
CornerGuess corner_of(const Board& board, const Placed& tag, int corner) {
  const double half_m = board.marker_m / 2;
  const Point at_m = {tag.center_m.x + (corner % 2 == 0 ? -half_m : half_m),
                      tag.center_m.y + (corner < 2 ? -half_m : half_m)};
  const FamilyTable& table = family_table(board.family);
  const double border = 1.0 * table.border_thickness_cells / table.border_cells;
  const auto clear = static_cast<float>(std::min(border, board.pitch_m / board.marker_m - 1));
  return {4 * tag.id + corner, at_m, tag.pixel_of(at_m), clear * tag.side_px};
}

}  // namespace

MarkerMatch match_markers(const Board& board, std::span<const Marker> markers) {
  const bool is_grid = board.kind == BoardKind::kAprilGrid;
  Bonds best;
  for (int way = 0; way < (is_grid ? 8 : 1); ++way) {
    Bonds bonds = bond(board, place(board, markers, way % 4, way >= 4));
    if (way == 0 || bonds.good.size() > best.good.size()) best = std::move(bonds);
  }
  if (std::ssize(best.good) <= 3 * best.bad) {
    return {.corners = {}, .is_other_board = std::ssize(markers) >= kManyMarkers && best.bad > 0};
  }

  std::map<int, CornerGuess> corners;
  const auto add = [&](const CornerGuess& corner) { corners.emplace(corner.id, corner); };
  for (const Bond& bond : best.good) {
    if (!is_grid) add(corner_between(board, bond));
    for (int corner = 0; is_grid && corner < 4; ++corner) {
      add(corner_of(board, bond.first, corner));
      add(corner_of(board, bond.second, corner));
    }
  }
  MarkerMatch match;
  for (const auto& [id, corner] : corners) match.corners.push_back(corner);
  return match;
}

}  // namespace tagd
