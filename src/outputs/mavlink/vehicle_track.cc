#include "outputs/mavlink/vehicle_track.h"

#include <algorithm>

#include "base/clock.h"
#include "pose/rigid.h"

namespace tagd {
namespace {

using mavlink::VehicleState;

void insert(std::deque<VehicleState>& samples, const VehicleState& state) {
  samples.insert(std::ranges::upper_bound(samples, state.time, {}, &VehicleState::time), state);
  if (samples.size() > VehicleTrack::kMaxSamples) samples.pop_front();
}

std::optional<Rigid> pose_at(const std::deque<VehicleState>& samples,
                             std::chrono::nanoseconds time) {
  const auto next = std::ranges::upper_bound(samples, time, {}, &VehicleState::time);
  const auto is_near = [&](const VehicleState& one) {
    return abs(one.time - time) <= VehicleTrack::kMaxGap;
  };
  const bool has_next = next != samples.end() && is_near(*next);
  const bool has_last = next != samples.begin() && is_near(next[-1]);
  if (!has_last && !has_next) return std::nullopt;
  const VehicleState& from = has_last ? next[-1] : *next;
  const Rigid start = to_rigid(from.pose);
  Vec6 speed(from.speed.data());
  speed.tail<3>() = start.rotation * speed.tail<3>();
  if (has_last && has_next)
    speed = step_between(start, to_rigid(next->pose)) * 1000 / to_ms(next->time - from.time);
  return stepped(start, speed * to_ms(time - from.time) / 1000);
}

}  // namespace

void VehicleTrack::add(const VehicleState& state) {
  if (state.has_place) insert(places_, state);
  if (state.has_attitude) insert(attitudes_, state);
}

std::optional<Pose> VehicleTrack::at(std::chrono::nanoseconds time) const {
  const std::optional<Rigid> place = pose_at(places_, time);
  const std::optional<Rigid> attitude = pose_at(attitudes_, time);
  if (!place || !attitude) return std::nullopt;
  return to_pose({attitude->rotation, place->translation});
}

}  // namespace tagd
