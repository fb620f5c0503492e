#include "detect/evidence.h"

#include <algorithm>
#include <cmath>

#include "detect/families/codebook.h"

namespace tagd {

bool explains_pixels(const PatternFit& fit) {
  constexpr float kMaxOutlierShare = 0.2F;
  constexpr float kMaxSigmaPx = 1;
  return fit.outcome == PatternFit::kSettled && is_proper_quad(fit.corners) &&
         fit.outlier_share <= kMaxOutlierShare && corner_sigma_px(fit) <= kMaxSigmaPx;
}

bool is_covered(const PatternFit& fit) {
  // A hidden corner shows as outliers, a hidden side as a shift, and a sliver as some of each.
  constexpr float kMaxOutlierShare = 0.015F;
  constexpr float kMaxGridShiftPx = 0.35F;
  return !explains_pixels(fit) ||
         fit.outlier_share / kMaxOutlierShare + fit.grid_shift_px / kMaxGridShiftPx > 1;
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
