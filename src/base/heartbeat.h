#pragma once

#include <atomic>
#include <chrono>

#include "base/clock.h"

namespace tagd {

/// Lets one thread see that another is stuck.
class Heartbeat {
 public:
  /// The thread starts on something that ought to end soon.
  void beat() { last_beat_ = monotonic_now(); }

  /// The thread waits for work, which may take any time.
  void rest() { last_beat_ = kResting; }

  /// Another thread is about to hand it work, so it may rest no longer.
  void end_rest() {
    std::chrono::nanoseconds resting = kResting;
    last_beat_.compare_exchange_strong(resting, monotonic_now());
  }

  [[nodiscard]] bool is_silent_for(std::chrono::nanoseconds span) const {
    return last_beat_.load() < monotonic_now() - span;
  }

 private:
  static constexpr std::chrono::nanoseconds kResting = std::chrono::nanoseconds::max();
  std::atomic<std::chrono::nanoseconds> last_beat_ = kResting;
};

}  // namespace tagd
