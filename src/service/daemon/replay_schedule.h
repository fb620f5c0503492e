#pragma once

#include <chrono>
#include <optional>

namespace tagd {

/// Lays the frames of a replay out in time, across the seams between files and between laps.
class ReplaySchedule {
 public:
  /// When the next frame is due, counted from the first, given its Frame::time. A frame that is no
  /// later than the one before, or more than `max_step` later, starts another file, and follows by
  /// the last step, or 1/30 s.
  std::chrono::nanoseconds advance(
      std::chrono::nanoseconds frame_time,
      std::chrono::nanoseconds max_step = std::chrono::nanoseconds::max()) {
    if (last_frame_time_) {
      const std::chrono::nanoseconds step = frame_time - *last_frame_time_;
      if (step.count() > 0 && step <= max_step) step_ = step;
      due_ += step_;
    }
    last_frame_time_ = frame_time;
    return due_;
  }

 private:
  std::optional<std::chrono::nanoseconds> last_frame_time_;
  std::chrono::nanoseconds step_{1'000'000'000 / 30};
  std::chrono::nanoseconds due_{0};
};

}  // namespace tagd
