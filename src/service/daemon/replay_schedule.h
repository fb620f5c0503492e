#pragma once

#include <chrono>
#include <optional>

namespace tagd {

/// Lays the frames of a replay out in time, across the seams between files, runs and laps.
class ReplaySchedule {
 public:
  /// When the next frame is due, counted from the first, given its Frame::time. One that starts a
  /// run, or is more than `max_step` later than all before, follows by the last step, or 1/30 s.
  /// One that is merely out of order is due at once.
  std::chrono::nanoseconds advance(
      std::chrono::nanoseconds frame_time, bool starts_run,
      std::chrono::nanoseconds max_step = std::chrono::nanoseconds::max()) {
    if (latest_) {
      const std::chrono::nanoseconds step = frame_time - *latest_;
      if (!starts_run && step.count() <= 0) return due_;
      if (!starts_run && step <= max_step) step_ = step;
      due_ += step_;
    }
    latest_ = frame_time;
    return due_;
  }

 private:
  std::optional<std::chrono::nanoseconds> latest_;
  std::chrono::nanoseconds step_{1'000'000'000 / 30};
  std::chrono::nanoseconds due_{0};
};

}  // namespace tagd
