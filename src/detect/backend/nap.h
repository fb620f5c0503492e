#pragma once

#include <algorithm>
#include <chrono>

namespace tagd {

/// How long GpuWait::kAuto sleeps after it has started a frame. It learns from how each nap ended,
/// so it allows both for the GPU's time and for how late this machine wakes a thread.
class Nap {
 public:
  using Duration = std::chrono::nanoseconds;

  /// What it leaves to spin for.
  static constexpr Duration kUsualSpin = std::chrono::microseconds(70);

  /// A frame that takes this much longer than expected is waited for asleep.
  static constexpr Duration kMaxSpin = std::chrono::microseconds(500);

  /// A shorter sleep would save less than it costs.
  static constexpr Duration kMinLength = std::chrono::microseconds(40);

  /// Zero for none.
  [[nodiscard]] Duration length() const { return length_ < kMinLength ? Duration() : length_; }

  /// The frame was done this long after the nap.
  void note_wait(Duration wait) {
    length_ = std::max(length_ + (std::min(wait, kMaxSpin) - kUsualSpin) / 8, Duration());
  }

  /// The frame was done before the nap ended, by an unknown time.
  void note_oversleep() { length_ = std::max(length_ * 3 / 4 - kUsualSpin / 4, Duration()); }

 private:
  Duration length_ = {};
};

}  // namespace tagd
