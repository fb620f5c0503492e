#include "pipeline/robot/mount_history.h"

#include <algorithm>
#include <cmath>

#include "pose/checks.h"
#include "pose/motion.h"
#include "pose/rigid.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr double kMaxReachM = 100;

/// Samples that are further apart say nothing of the way between them.
constexpr auto kMaxGap = 2 * MountHistory::kStaleAfter;

/// Samples that come in a burst, with nearly the same time, would give a wild speed.
constexpr auto kMinSpeedSpan = 4ms;

/// How well a frame's time and a sample's agree.
constexpr double kTimingSigmaS = 0.002;

double seconds(std::chrono::nanoseconds time) {
  return std::chrono::duration<double>(time).count();
}

}  // namespace

void MountHistory::add(Time time, const Pose& pose) {
  check_pose("the mount", pose);
  for (const double coordinate_m : pose.translation_m)
    check_range("a coordinate of the mount", coordinate_m, -kMaxReachM, kMaxReachM);
  while (!samples_.empty() && samples_.back().time >= time) samples_.pop_back();
  if (!samples_.empty() && samples_.back().pose != pose)
    moves_ = moves_ || time - samples_.back().time < kMovingSpan;
  samples_.push_back({time, pose});
  if (samples_.size() > kMaxSamples) samples_.pop_front();
}

std::optional<SentMount> MountHistory::at(Time time, bool is_heard) const {
  const SentMount unknown = {.pose = std::nullopt, .moves = true};
  const auto next = std::ranges::upper_bound(samples_, time, {}, &Sample::time);
  if (next == samples_.begin()) {
    if (moves_) return unknown;
    return samples_.empty() ? std::nullopt : std::optional(SentMount{next->pose});
  }
  const auto last = std::prev(next);
  if (!moves_) return SentMount{last->pose};
  if (next != samples_.end() && next->time - last->time <= kMaxGap)
    return along(*last, *next, time);

  const Sample* earlier = shortly_before(last);
  const bool is_fresh = time - last->time <= kStaleAfter;
  if (earlier != nullptr && is_fresh) return along(*earlier, *last, time);
  const bool has_stopped = earlier == nullptr || is_slow(*earlier, *last);
  return is_fresh || (has_stopped && is_heard) ? SentMount{last->pose, {}, true} : unknown;
}

/// Null if none is near enough to tell a speed.
const MountHistory::Sample* MountHistory::shortly_before(const Place& place) const {
  const auto too_near = std::ranges::upper_bound(samples_.begin(), place,
                                                 place->time - kMinSpeedSpan, {}, &Sample::time);
  if (too_near == samples_.begin()) return nullptr;
  const Sample& earlier = *std::prev(too_near);
  return place->time - earlier.time <= kMaxGap ? &earlier : nullptr;
}

SentMount MountHistory::along(const Sample& from, const Sample& to, Time time) {
  const Rigid start = to_rigid(from.pose);
  const Vec6 speed = step_between(start, to_rigid(to.pose)) / seconds(to.time - from.time);
  // How far a parabola is from the line through two of its points.
  const double bend_s2 = std::abs(seconds(time - from.time) * seconds(time - to.time)) / 2;
  const double shift_m =
      std::hypot(kUsualAccelerationMPerS2 * bend_s2, speed.head<3>().norm() * kTimingSigmaS);
  const double turn_rad =
      std::hypot(kUsualAccelerationRadPerS2 * bend_s2, speed.tail<3>().norm() * kTimingSigmaS);
  return {to_pose(stepped(start, speed * seconds(time - from.time))),
          clamped({shift_m, degrees(turn_rad)}), true};
}

/// So slow that it may have stopped before another sample was due.
bool MountHistory::is_slow(const Sample& from, const Sample& to) {
  constexpr double kSlowMPerS = 0.5;
  constexpr double kSlowRadPerS = 1;
  const Vec6 speed =
      step_between(to_rigid(from.pose), to_rigid(to.pose)) / seconds(to.time - from.time);
  return speed.head<3>().norm() < kSlowMPerS && speed.tail<3>().norm() < kSlowRadPerS;
}

}  // namespace tagd
