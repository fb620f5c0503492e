#include "pipeline/ros2/peer_clock.h"

#include <algorithm>

#include "base/clock.h"
#include "base/text.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr nanoseconds kSpan = 1s;

/// What a healthy network may take for the luckiest message of a span, at 100 Mbit/s.
constexpr nanoseconds kMaxDelay = 5ms;
constexpr nanoseconds kMaxDelayPerByte = 100ns;

/// Until a whole span has been seen, all its messages may have been unlucky.
constexpr nanoseconds kMaxFirstDelay = 100ms;

constexpr nanoseconds kMaxAge = 2s;

/// Keeps all sums within 64 bits.
nanoseconds bounded(nanoseconds date) { return std::clamp(date, 0ns, nanoseconds(4'000'000'000s)); }

}  // namespace

/// How far the sender's clock is behind, or 0 if the network explains that.
nanoseconds PeerClock::skew_of(const DdsMessage& message, nanoseconds lead) {
  const nanoseconds delay = message.arrival + lead - bounded(message.sent);
  if (message.arrival >= span_end_) {
    const bool follows_on = span_end_ != 0ns && message.arrival < span_end_ + kSpan;
    earlier_least_delay_ = follows_on ? std::optional(least_delay_) : std::nullopt;
    least_delay_ = delay;
    span_end_ = message.arrival + kSpan;
  }
  least_delay_ = std::min(least_delay_, delay);
  const nanoseconds least = std::min(least_delay_, earlier_least_delay_.value_or(delay));
  const nanoseconds most = (earlier_least_delay_ ? kMaxDelay : kMaxFirstDelay) +
                           kMaxDelayPerByte * static_cast<std::int64_t>(message.size_bytes);
  return least < -kMaxDelay || least > most ? least : 0ns;
}

nanoseconds PeerClock::time_of(nanoseconds stamp, const DdsMessage& message, nanoseconds lead) {
  const nanoseconds skew = skew_of(message, lead);
  if (abs(skew - told_skew_) > abs(told_skew_) / 2) told_skew_ = skew;
  const nanoseconds time = bounded(stamp) - lead + skew;
  goes_by_arrival_ = time < message.arrival - kMaxAge || time > message.arrival + kMaxFirstDelay;
  return goes_by_arrival_ ? message.arrival : std::min(time, message.arrival);
}

std::string PeerClock::complaint() const {
  if (goes_by_arrival_) {
    return "its stamps are not of the last two seconds, as from a bag or a simulator, so it is "
           "timed by its arrival";
  }
  if (told_skew_ == 0ns) return {};
  return "its sender's clock is " + with_decimals(to_ms(abs(told_skew_)) / 1000, 3) + " s " +
         (told_skew_ > 0ns ? "behind" : "ahead of") +
         " this machine's; tagd allows for that, but other nodes do not, so set up chrony";
}

}  // namespace tagd
