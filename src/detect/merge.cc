#include "detect/merge.h"

#include <algorithm>
#include <tuple>

#include "detect/evidence.h"

namespace tagd {
namespace {

/// A detection's corner i is a find's corner 3 - i.
void set_corners(const Corners& corners, Detection& tag) {
  const auto point = [](Vec2 at) { return Point{at.x, at.y}; };
  tag.center = point(center(corners));
  for (int i = 0; i < 4; ++i) tag.corners[i] = point(corners[3 - i]);
}

void take_edges(const TagFind& find, Detection& tag) {
  set_corners(find.corners, tag);
  tag.corner_sigma_px = find.corner_sigma_px;
  for (std::size_t i = 0; i < 8; ++i) tag.corner_covariance[9 * i] = squared(tag.corner_sigma_px);
}

void take_fit(const PatternFit& fit, Detection& tag) {
  set_corners(fit.corners, tag);
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 8; ++column) {
      tag.corner_covariance[8 * row + column] = fit.covariance[8 * (row ^ 6) + (column ^ 6)];
    }
  }
  tag.corner_sigma_px = corner_sigma_px(fit);
}

/// What was read as the tag's left is its right.
void swap_sides(Detection& tag) {
  const Detection read = tag;
  for (std::size_t i = 0; i < tag.corners.size(); ++i) tag.corners[i] = read.corners[i ^ 1];
  for (std::size_t i = 0; i < tag.corner_covariance.size(); ++i)
    tag.corner_covariance[i] = read.corner_covariance[8 * (i / 8 ^ 2) + (i % 8 ^ 2)];
}

}  // namespace

void merge_finds(const SearchPlan& plan, const SearchResult& found,
                 std::vector<Detection>& detections) {
  detections.clear();
  const bool fitted = !found.fits.empty();
  if (!fitted) sort_rivals(found.finds);
  for (std::size_t i = 0; i < found.finds.size(); ++i) {
    const TagFind& find = found.finds[i];
    const PatternFit* fit = fitted ? &found.fits[i] : nullptr;
    const Codebook& book = plan.codebooks[find.codebook];
    if (fitted ? fit->outcome == PatternFit::kSuperseded : is_superseded(found.finds, find))
      continue;
    if (!plan.ids.empty() && !std::ranges::binary_search(plan.ids, find.id)) continue;

    Detection tag{.family = book.view().family,
                  .id = find.id,
                  .hamming = find.hamming,
                  .margin = find.margin};
    if (fitted && explains_pixels(*fit)) {
      take_fit(*fit, tag);
    } else {
      take_edges(find, tag);
    }
    tag.covered = fitted && is_covered(*fit);
    tag.cut_off = is_cut_off(tag, found.width, found.height);
    if (is_doubtful(tag)) continue;
    if (plan.is_mirrored) swap_sides(tag);
    detections.push_back(tag);
  }
  std::ranges::sort(detections, {}, [](const Detection& tag) {
    return std::tuple(tag.family, tag.id, tag.corners[0].y, tag.corners[0].x, tag.corners[2].y,
                      tag.corners[2].x);
  });
}

}  // namespace tagd
