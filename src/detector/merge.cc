#include "detector/merge.h"

#include <algorithm>
#include <tuple>

namespace tagd {
namespace {

auto position(const TagFind& find) {
  const Corners& at = find.corners;
  return std::tuple(at[0].y, at[0].x, at[1].y, at[1].x, at[2].y, at[2].x, at[3].y, at[3].x);
}

bool is_better(const TagFind& a, const TagFind& b) {
  return std::tuple(a.hamming, -a.margin, position(a)) <
         std::tuple(b.hamming, -b.margin, position(b));
}

bool overlap(const TagFind& a, const TagFind& b) {
  return contains(a.corners, center(b.corners)) || contains(b.corners, center(a.corners));
}

Detection to_detection(const TagFind& find) {
  const auto point = [](Vec2 at) { return Point{at.x, at.y}; };
  const Corners& at = find.corners;
  return {.family = find.family,
          .id = find.id,
          .hamming = find.hamming,
          .margin = find.margin,
          .center = point(center(at)),
          .corners = {point(at[3]), point(at[2]), point(at[1]), point(at[0])}};
}

}  // namespace

void merge_finds(std::span<TagFind> finds, std::vector<Detection>& detections) {
  const auto name = [](const TagFind& find) { return std::pair(find.family, find.id); };
  std::ranges::sort(finds, {}, name);
  detections.clear();
  for (auto first = finds.begin(); first != finds.end();) {
    const auto end = std::ranges::upper_bound(first, finds.end(), name(*first), {}, name);
    std::sort(first, end, is_better);
    auto kept_end = first;
    for (auto find = first; find != end; ++find) {
      const auto is_same_tag = [&](const TagFind& kept) { return overlap(kept, *find); };
      if (std::none_of(first, kept_end, is_same_tag)) *kept_end++ = *find;
    }
    std::ranges::sort(first, kept_end, {}, position);
    std::transform(first, kept_end, std::back_inserter(detections), to_detection);
    first = end;
  }
}

}  // namespace tagd
