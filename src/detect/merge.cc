#include "detect/merge.h"

#include <algorithm>
#include <bitset>
#include <optional>
#include <tuple>

#include "detect/evidence.h"

namespace tagd {
namespace {

using second_look::Rescue;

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

Detection named(const SearchPlan& plan, const TagFind& find) {
  return {.family = plan.codebooks[find.codebook].view().family,
          .id = find.id,
          .hamming = find.hamming,
          .margin = find.margin};
}

std::optional<Detection> from_edges(const SearchPlan& plan, const TagFind& find) {
  const int border_cells = plan.codebooks[find.codebook].view().border_cells;
  Detection tag = named(plan, find);
  if (has_false_side(find, border_cells) || is_lookalike(tag.family, find)) return std::nullopt;
  take_edges(find, tag);
  tag.covered = is_covered(find, border_cells);
  return tag;
}

std::optional<Detection> from_first_look(const SearchPlan& plan, const TagFind& find,
                                         const PatternFit& fit) {
  Detection tag = named(plan, find);
  if (refutes(fit)) return std::nullopt;
  // The fit can stray on the plain bars of a drawn marker, which would then pass for a lookalike.
  if (!is_apriltag(tag.family) && is_flawless(find)) return from_edges(plan, find);
  if (is_lookalike(tag.family, find, fit)) return std::nullopt;
  tag.covered = is_covered(fit);
  if (explains_pixels(fit) && (tag.covered || !fit.is_stark)) {
    take_fit(fit, tag);
  } else {
    take_edges(find, tag);
  }
  return tag;
}

/// The fit in the frame's pixels, and with the doubt that a streak adds.
PatternFit fit_in_frame(const Rescue& rescue) {
  const Grid& map = rescue.circumstances.to_frame;
  PatternFit fit = rescue.fit;
  fit.corners = second_look::mapped(map, fit.corners);
  for (int side = 0; side < 2; ++side) {
    const std::array<float, 64> before = fit.covariance;
    for (int entry = 0; entry < 64; entry += 2) {
      const Vec2 turned = map.along_x * before[entry] + map.along_y * before[entry + 1];
      fit.covariance[entry % 8 * 8 + entry / 8] = turned.x;
      fit.covariance[(entry + 1) % 8 * 8 + entry / 8] = turned.y;
    }
  }
  constexpr float kSigmaPerStreakPx = 0.012F;
  for (int entry = 0; entry < 64; entry += 9)
    fit.covariance[entry] += squared(kSigmaPerStreakPx * rescue.circumstances.streak_px);
  return fit;
}

Detection from_second_look(const SearchPlan& plan, const Rescue& rescue) {
  Detection tag = named(plan, rescue.find);
  take_fit(fit_in_frame(rescue), tag);
  // What is left of a streak's echoes would pass for a cover.
  tag.covered = rescue.circumstances.streak_px == 0 && is_covered(rescue.fit);
  return tag;
}

Corners corners_in_frame(const Rescue& rescue) {
  return second_look::mapped(rescue.circumstances.to_frame, rescue.find.corners);
}

/// Two places of the shortlist may have led to one tag, and so may two families.
bool is_first_in_its_place(const Rescue& rescue, std::span<const Rescue> rescues) {
  const auto order = [](const Rescue& one) {
    return std::tuple(one.find.hamming, one.find.view, one.find.codebook);
  };

  return std::ranges::none_of(rescues, [&](const Rescue& other) {
    return order(other) < order(rescue) && explains_pixels(other.fit) &&
           contains(corners_in_frame(other), center(corners_in_frame(rescue)));
  });
}

/// One square can spell codes of two families, and does so in all ArUco dictionaries of one size.
/// Unless both are AprilTags, the one that is less likely to be chance counts.
bool is_other_familys(const SearchPlan& plan, const FindIndex& index, const TagFind& find) {
  const auto order = [&](const TagFind& one) {
    const Family family = plan.codebooks[one.codebook].view().family;
    return std::pair(chance_of_match(family, one.hamming), family);
  };
  return index.any_over(center(find.corners), [&](const TagFind& other) {
    const auto [smaller, larger] = std::minmax({area(find.corners), area(other.corners)});
    return other.codebook != find.codebook && larger < 2 * smaller && order(other) < order(find) &&
           order(other).second != order(find).second &&
           !(is_apriltag(order(other).second) && is_apriltag(order(find).second));
  });
}

/// Only a find of the same id can be better than another, and most ids are found once.
class RepeatedIds {
 public:
  explicit RepeatedIds(std::span<const TagFind> finds) {
    std::bitset<kSlots> seen;
    for (const TagFind& find : finds)
      (seen[find.id % kSlots] ? repeated_ : seen).set(find.id % kSlots);
  }

  [[nodiscard]] bool may_hold(int id) const { return repeated_[id % kSlots]; }

 private:
  static constexpr int kSlots = 1024;
  std::bitset<kSlots> repeated_;
};

}  // namespace

void Merger::merge(const SearchPlan& plan, const SearchResult& found,
                   std::vector<Detection>& detections) {
  unsorted_.clear();
  const auto add = [&](std::optional<Detection> maybe) {
    if (!maybe || maybe->family == plan.decoy) return;
    Detection& tag = *maybe;
    tag.cut_off = is_cut_off(tag, found.width, found.height);
    if (is_doubtful(tag) || (!plan.ids.empty() && !std::ranges::binary_search(plan.ids, tag.id)))
      return;
    if (plan.is_mirrored) swap_sides(tag);
    unsorted_.push_back(tag);
  };
  const FindIndex index = index_.file(found.finds);
  const RepeatedIds repeated_ids(found.finds);
  for (std::size_t i = 0; i < found.finds.size(); ++i) {
    const TagFind& find = found.finds[i];
    if (repeated_ids.may_hold(find.id) && index.has_better_than(find)) continue;
    if (plan.codebooks.size() > 1 && is_other_familys(plan, index, find)) continue;
    add(plan.is_thorough ? from_first_look(plan, find, found.fits[i]) : from_edges(plan, find));
  }
  for (const Rescue& rescue : found.rescues) {
    const bool is_new = !index.covers(center(corners_in_frame(rescue))) &&
                        is_first_in_its_place(rescue, found.rescues);
    if (is_new && explains_pixels(rescue.fit)) add(from_second_look(plan, rescue));
  }
  sort_into(detections);
}

void Merger::sort_into(std::vector<Detection>& detections) {
  order_.clear();
  for (const Detection& tag : unsorted_) order_.push_back(&tag);
  std::ranges::sort(order_, {}, [](const Detection* tag) {
    const auto& [first, second, third, fourth] = tag->corners;
    return std::tie(tag->family, tag->id, first.y, first.x, third.y, third.x);
  });
  detections.clear();
  for (const Detection* tag : order_) detections.push_back(*tag);
}

}  // namespace tagd
