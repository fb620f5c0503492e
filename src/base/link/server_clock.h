#pragma once

#include <chrono>
#include <cstddef>
#include <deque>

namespace tagd {

/// A question for another machine's time, and its answer.
struct RoundTrip {
  std::chrono::nanoseconds sent;
  std::chrono::nanoseconds server_time;
  std::chrono::nanoseconds received;
};

/// Maps the monotonic clock to a server's, by the recent round trip that bounds the error best.
class ServerClock {
 public:
  static constexpr std::size_t kMaxTrips = 64;
  /// One alone may have been slow in one direction.
  static constexpr int kTripsToSettle = 8;
  /// Keeps all sums within 64 bits: 126 years.
  static constexpr std::chrono::nanoseconds kMaxTime{4'000'000'000'000'000'000};

  /// For times from 0 to kMaxTime. A trip that contradicts the estimate shows that the server's
  /// clock has stepped, and replaces all earlier ones.
  void add(const RoundTrip& trip);

  [[nodiscard]] bool agrees_with(const RoundTrip& trip) const;
  [[nodiscard]] bool is_settled() const { return count_ >= kTripsToSettle; }

  /// The server's time less the monotonic one.
  [[nodiscard]] std::chrono::nanoseconds offset() const;

 private:
  std::deque<RoundTrip> trips_;
  RoundTrip best_ = {};
  int count_ = 0;
};

}  // namespace tagd
