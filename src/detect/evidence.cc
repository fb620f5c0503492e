#include "detect/evidence.h"

#include <algorithm>
#include <cmath>

#include "detect/families/codebook.h"

namespace tagd {

namespace {

float cell_px(const TagFind& find, int border_cells) {
  return std::sqrt(area(find.corners)) / static_cast<float>(border_cells);
}

/// AprilTag's families were chosen to be unlike what the world holds.
bool is_dense(Family family, double least_chance) {
  return !is_apriltag(family) && chance_of_match(family, 0) > least_chance;
}

/// As in four of the original ArUco markers, which any slot or letter may spell.
bool has_rows_all_alike(const Detection& tag) {
  const std::vector<std::uint8_t> cells = tag_bitmap(tag.family, tag.id);
  const std::ptrdiff_t side = family_table(tag.family).total_cells;
  return std::equal(cells.begin() + 3 * side, cells.end() - 2 * side, cells.begin() + 2 * side);
}

constexpr double kChanceOf4x4 = 1e-3;
constexpr double kChanceOf5x5 = 1e-4;

}  // namespace

bool is_very_dense(Family family) { return is_dense(family, kChanceOf4x4); }

bool is_lookalike(Family family, const TagFind& find) {
  constexpr float kMaxSigmaPerMargin = 0.01F;
  const bool is_faint = find.corner_sigma_px > kMaxSigmaPerMargin * find.margin;
  return (find.strays > 0 && is_very_dense(family)) ||
         ((find.strays > 3 || is_faint) && is_dense(family, kChanceOf5x5));
}

bool is_lookalike(Family family, const TagFind& find, const PatternFit& fit) {
  constexpr float kMaxShiftPx = 0.38F;
  constexpr float kMaxShiftPerSide = 0.005F;
  constexpr float kMaxSigmaPerMargin = 0.002F;
  constexpr float kSmallSidePx = 18;  // Whose noise alone exceeds that.
  if (!is_very_dense(family)) return false;
  if (!explains_pixels(fit)) return true;
  const float side_px = std::sqrt(area(fit.corners));
  return fit.grid_shift_px > std::max(kMaxShiftPx, kMaxShiftPerSide * side_px) ||
         (side_px > kSmallSidePx && corner_sigma_px(fit) > kMaxSigmaPerMargin * find.margin);
}

bool is_flawless(const TagFind& find) {
  constexpr float kMaxSigmaPx = 0.02F;
  constexpr float kMinMargin = 50;
  return find.strays == 0 && find.corner_sigma_px < kMaxSigmaPx && find.margin > kMinMargin;
}

bool is_covered(const PatternFit& fit) { return disorder(fit) > 1 || fit.hides_cells; }

bool is_covered(const TagFind& find, int border_cells) {
  // In smaller cells, blur alone makes strays, and noise alone so much doubt.
  const float size_px = cell_px(find, border_cells);
  return (find.strays >= 3 && size_px > 4) || (find.corner_sigma_px > 0.25F && size_px > 8);
}

bool has_false_side(const TagFind& find, int border_cells) {
  // Motion does as much to a smaller tag, and a lens to a larger one.
  const float size_px = cell_px(find, border_cells);
  const float most_sigma_px = find.strays >= 6 ? 0.09F : 0.24F;
  return find.corner_sigma_px > most_sigma_px && size_px > 6.5F && size_px < 30;
}

bool is_cut_off(const Detection& tag, int frame_width, int frame_height) {
  constexpr double kMarginPx = 1.5;  // An edge needs two pixels on each side to be measured.
  return std::ranges::any_of(tag.corners, [=](Point at) {
    return std::min({at.x, at.y, frame_width - 1 - at.x, frame_height - 1 - at.y}) < kMarginPx;
  });
}

bool is_doubtful(const Detection& tag) {
  // Quads that spell a tag16h5 code by chance have corners no better than this. A code that is a
  // million times less likely may have ten times the doubt.
  constexpr double kMaxSigmaPx = 0.15;
  constexpr double kMaxSigmaOfStripesPx = 0.05;
  if (tag.family == Family::kArucoOriginal && tag.corner_sigma_px > kMaxSigmaOfStripesPx &&
      has_rows_all_alike(tag)) {
    return true;
  }
  const double rarity =
      chance_of_match(Family::kTag16h5, 0) / chance_of_match(tag.family, tag.hamming);
  return tag.corner_sigma_px > kMaxSigmaPx * std::pow(rarity, 1.0 / 6);
}

}  // namespace tagd
