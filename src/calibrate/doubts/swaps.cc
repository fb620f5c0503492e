#include "calibrate/doubts/swaps.h"

#include <algorithm>

namespace tagd {
namespace {

using Mixup = Swaps::Mixup;

constexpr double kSwappedRad = radians(18);
constexpr double kUnswappedRad = radians(9);
constexpr std::size_t kMaxMixedCameras = 4;

/// The most by which the mounts' angles, as fitted, contradict the typed ones after the mix-up.
double misfit_rad(const SetupFit& fit, std::span<const CheckedCamera> cameras, const Mixup& mixup) {
  const auto typed = [&](std::size_t camera) {
    return to_rigid(*cameras[mixup.contains(camera) ? mixup.at(camera) : camera].mount).rotation;
  };
  const auto found = [&](std::size_t camera) -> Mat3 {
    return rotation_by(fit.best.segment<3>(Mistakes::turn(camera))) *
           to_rigid(*cameras[camera].mount).rotation;
  };
  double worst_rad = 0;
  for (const auto& [first, second] : fit.tied_cameras) {
    const Vec6 step = step_between({typed(first).transpose() * typed(second)},
                                   {found(first).transpose() * found(second)});
    worst_rad = std::max(worst_rad, step.norm());
  }
  for (const std::size_t camera : fit.on_floor)
    worst_rad = std::max(worst_rad, (typed(camera) - found(camera)).row(2).norm());
  return worst_rad;
}

/// Every way to put just `count` of the cameras that have a mount out of place.
std::vector<Mixup> mixups_of(std::span<const CheckedCamera> cameras, std::size_t count) {
  std::vector<Mixup> mixups;
  if (count > cameras.size()) return mixups;
  std::vector<int> is_chosen(cameras.size());
  std::fill_n(is_chosen.begin(), count, 1);
  do {
    std::vector<std::size_t> chosen;
    for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
      if (is_chosen[camera] != 0 && cameras[camera].mount) chosen.push_back(camera);
    }
    for (auto places = chosen; std::ranges::next_permutation(places).found;) {
      Mixup mixup;
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        if (places[i] != chosen[i]) mixup[chosen[i]] = places[i];
      }
      if (mixup.size() == count) mixups.push_back(mixup);
    }
  } while (std::ranges::prev_permutation(is_chosen).found);
  return mixups;
}

}  // namespace

void Swaps::judge(const SetupFit& fit, std::span<const CheckedCamera> cameras) {
  const auto is_tied = [&](const Mixup::value_type& moved) {
    return std::ranges::any_of(fit.tied_cameras, [&](const auto& pair) {
      return pair.first == moved.first || pair.second == moved.first;
    });
  };
  const auto is_checked = [&](const Mixup& mixup) { return std::ranges::all_of(mixup, is_tied); };
  const double as_typed_rad = misfit_rad(fit, cameras, {});
  if (as_typed_rad < kUnswappedRad && std::ranges::all_of(candidates_, is_checked))
    candidates_.clear();
  if (as_typed_rad < kSwappedRad) return;

  const auto that_fit = [&](std::vector<Mixup> mixups) {
    std::erase_if(mixups,
                  [&](const Mixup& one) { return misfit_rad(fit, cameras, one) >= kUnswappedRad; });
    return mixups;
  };
  // What was ruled out stays so, though it fits again whenever a camera sees no tags.
  std::vector<Mixup> left = that_fit(candidates_);
  for (std::size_t count = 2; count <= kMaxMixedCameras && left.empty(); ++count)
    left = that_fit(mixups_of(cameras, count));
  if (!left.empty()) candidates_ = left;
}

std::vector<Doubt> Swaps::doubts(std::span<const CheckedCamera> cameras) const {
  std::map<std::size_t, std::string> words;
  for (const Mixup& mixup : candidates_) {
    for (const auto& [camera, place] : mixup) {
      const std::string& other = cameras[place].name;
      const std::string cure = mixup.at(place) == camera
                                   ? "swap their sources, or their plugs"
                                   : "give its source to " + other + ", or move its plug";
      words[camera] =
          candidates_.size() == 1
              ? " seems to see what " + other + " should; " + cure
              : " may be in another camera's place; to be sure, let all cameras see tags at once";
    }
  }
  std::vector<Doubt> doubts;
  doubts.reserve(words.size());
  for (const auto& [camera, rest] : words)
    doubts.push_back({DoubtCause::kSwapped, cameras[camera].name, cameras[camera].name + rest});
  return doubts;
}

}  // namespace tagd
