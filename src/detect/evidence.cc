#include "detect/evidence.h"

#include <algorithm>
#include <cmath>

#include "detect/families/codebook.h"

namespace tagd {

namespace {

float cell_px(const TagFind& find, int border_cells) {
  return std::sqrt(area(find.corners)) / static_cast<float>(border_cells);
}

}  // namespace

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
  const double rarity =
      chance_of_match(Family::kTag16h5, 0) / chance_of_match(tag.family, tag.hamming);
  return tag.corner_sigma_px > kMaxSigmaPx * std::pow(rarity, 1.0 / 6);
}

}  // namespace tagd
