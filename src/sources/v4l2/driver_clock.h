#pragma once

#include <chrono>
#include <optional>

namespace tagd {

/// Judges a driver's timestamps against tagd's own clock. Some claim to be monotonic, and are
/// seconds off.
class DriverClock {
 public:
  /// More than an exposure and a transfer take together.
  static constexpr std::chrono::milliseconds kTolerance{500};

  /// No frame was waiting at this time, so every later one was finished after it. Measuring from
  /// here, and not from the present, keeps a frame that tagd was slow to fetch as old as it is.
  void note_empty_queue(std::chrono::nanoseconds now) { last_empty_ = now; }

  /// Whether a frame that was fetched `now` can have been stamped at `stamp`.
  [[nodiscard]] bool is_plausible(std::chrono::nanoseconds stamp,
                                  std::chrono::nanoseconds now) const {
    return stamp > last_empty_.value_or(now) - kTolerance && stamp < now + kTolerance;
  }

 private:
  std::optional<std::chrono::nanoseconds> last_empty_;
};

}  // namespace tagd
