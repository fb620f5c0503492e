#include "calibrate/doubts/moved_tags.h"

#include "calibrate/doubts/frame_fit.h"
#include "calibrate/survey/model/model.h"
#include "pose/camera_view.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxTagsToPair = 12;
constexpr double kMemory = 15;
constexpr double kLeastFrames = 2;
constexpr double kLeastShiftM = 0.07;

}  // namespace

void MovedTags::add(const Evidence& evidence, std::span<const MovedTag> known) {
  if (!evidence.camera_pose || evidence.view->sightings.size() < 2) return;
  const auto moved =
      std::ranges::find_first_of(known, evidence.view->sightings, {}, &MovedTag::id, &Sighting::id);
  const Mat3 camera = moved != known.end() ? rotation_without(moved->id, evidence)
                                           : to_rigid(evidence.camera_pose->pose).rotation;
  const Mat3 rotation = camera * forward_from_optical().rotation;
  const auto error_m = [&](const Sighting& seen) -> Vec3 {
    return rotation * seen.minima[0].pose.translation - seen.layout_from_tag.translation;
  };
  const std::span all(evidence.view->sightings);
  const std::span sightings = all.first(std::min(all.size(), kMaxTagsToPair));
  for (const Sighting& one : sightings) {
    for (const Sighting& other : sightings) {
      if (&one == &other) continue;
      std::map<Tag, Pair>& of_one = pairs_[{one.family, one.id}];
      if (!of_one.contains({other.family, other.id}) && pair_count_++ >= kMaxPairs) continue;
      Pair& pair = of_one[{other.family, other.id}];
      pair.count = std::min(pair.count + 1, kMemory);
      pair.shift_m += (error_m(one) - error_m(other) - pair.shift_m) / pair.count;
      pair.distance_m =
          (one.layout_from_tag.translation - other.layout_from_tag.translation).norm();
    }
  }
}

std::vector<MovedTag> MovedTags::moved(const Uncertainty& uncertainty) const {
  const double least_m = std::max(kLeastShiftM, 4.5 * uncertainty.layout_sigma_m);
  std::vector<MovedTag> tags;
  for (const auto& [tag, neighbours] : pairs_) {
    std::vector<const Pair*> pairs;
    for (const auto& [neighbour, pair] : neighbours) {
      if (pair.count >= kLeastFrames) pairs.push_back(&pair);
    }
    // The camera's own error of angle makes distant neighbours poor witnesses.
    const auto doubt_m = [](const Pair* pair) { return 0.05 + radians(0.5) * pair->distance_m; };
    std::ranges::stable_sort(pairs, {}, doubt_m);
    pairs.resize(std::min<std::size_t>(pairs.size(), 5));
    if (pairs.size() < 2) continue;

    Vec3 shift_m;
    for (Eigen::Index axis = 0; axis < 3; ++axis) {
      std::vector<double> parts_m;
      for (const Pair* pair : pairs) parts_m.push_back(pair->shift_m[axis]);
      shift_m[axis] = median(parts_m);
    }
    const auto witnesses = std::ranges::count_if(pairs, [&](const Pair* pair) {
      return (pair->shift_m - shift_m).norm() < std::min(doubt_m(pair), shift_m.norm() / 2) &&
             pair->shift_m.norm() > doubt_m(pair);
    });
    if (shift_m.norm() > least_m && witnesses >= 2 && 2 * witnesses > std::ssize(pairs))
      tags.push_back({tag.first, tag.second, {shift_m.x(), shift_m.y(), shift_m.z()}});
  }
  return tags;
}

}  // namespace tagd
