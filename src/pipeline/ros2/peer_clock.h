#pragma once

#include <string>

#include "base/dds/endpoints.h"

namespace tagd {

/// Takes the stamps of one topic to the monotonic clock, and notices when they cannot be right.
class PeerClock {
 public:
  /// `lead` is wall_clock_lead(). A stamp from a clock that is off is corrected. One that is no
  /// time of capture at all, as from a simulator or a bag, gives way to the time of arrival.
  std::chrono::nanoseconds time_of(std::chrono::nanoseconds stamp, const DdsMessage& message,
                                   std::chrono::nanoseconds lead);

  /// Of the last message.
  [[nodiscard]] bool goes_by_arrival() const { return goes_by_arrival_; }

  /// Empty while all is well. Its words change only when the cause does.
  [[nodiscard]] std::string complaint() const;

 private:
  std::chrono::nanoseconds skew_of(const DdsMessage& message, std::chrono::nanoseconds lead);

  // The least time from sending to arrival, in this span of time and in the one before.
  std::chrono::nanoseconds span_end_ = {};
  std::chrono::nanoseconds least_delay_ = {};
  std::optional<std::chrono::nanoseconds> earlier_least_delay_;

  std::chrono::nanoseconds told_skew_ = {};
  bool goes_by_arrival_ = false;
};

}  // namespace tagd
