#include "outputs/recording/recording_schedule.h"

#include <algorithm>
#include <utility>

namespace tagd {

std::size_t size_of(const FrameRecord& frame) {
  constexpr std::size_t kFramingBytes = 100;  // A message's share of its chunk and the indexes.
  std::size_t total = 0;
  for (const RosMessage& message : frame.messages) total += kFramingBytes + message.cdr.size();
  return total;
}

std::deque<FrameRecord> RecordingSchedule::take(FrameRecord frame, const Circumstances& now) {
  follow(now);
  const std::optional<Reason> reason = reason_for(now);
  forget_before(now.margins ? now.time - now.margins->before : std::chrono::nanoseconds::max());
  if (!open_) open_ = reason;
  if (!open_) {
    held_bytes_ += size_of(frame);
    held_.emplace_back(now.time, std::move(frame));
    return {};
  }

  std::deque<FrameRecord> due;
  for (auto& [time, held] : std::exchange(held_, {})) due.push_back(std::move(held));
  held_bytes_ = 0;
  frame.ends_file = open_ != reason && now.has_picture;
  due.push_back(std::move(frame));
  for (FrameRecord& one : due) one.match = open_->match;
  if (due.back().ends_file) open_.reset();
  return due;
}

void RecordingSchedule::follow(const Circumstances& now) {
  if (!now.margins) return activity_.reset();
  const RobotState& robot = now.robot;
  const std::chrono::nanoseconds after = now.margins->after;
  if (robot.is_enabled == true) {
    const bool pauses = robot.match && robot.is_autonomous == true;
    const auto rest = pauses ? std::max<std::chrono::nanoseconds>(after, kMaxMatchPause) : after;
    activity_ = {robot.match, now.time, now.time + rest, pauses};
    return;
  }
  if (!activity_) return;
  Activity& activity = *activity_;
  activity.is_over |= robot.is_enabled == false && !activity.is_in_pause;
  if (!robot.is_enabled && !activity.is_over && now.time < activity.last_enabled + kMaxOutage)
    activity.end = std::max(activity.end, now.time + after);
  if (now.time > activity.end) activity_.reset();
}

/// The switch does not cut a match in two.
std::optional<RecordingSchedule::Reason> RecordingSchedule::reason_for(
    const Circumstances& now) const {
  if (activity_ && activity_->match) return Reason{activity_->match};
  if (now.is_switched_on) return Reason{.is_switch = true};
  return activity_ ? std::optional(Reason{}) : std::nullopt;
}

void RecordingSchedule::forget_before(std::chrono::nanoseconds time) {
  while (!held_.empty() && (held_.front().first < time || held_bytes_ > kMaxHeldBytes)) {
    held_bytes_ -= size_of(held_.front().second);
    held_.pop_front();
  }
}

}  // namespace tagd
