#include "base/link/server_clock.h"

#include <algorithm>

namespace tagd {
namespace {

using std::chrono::nanoseconds;

/// Two crystals part by up to 100 ppm.
constexpr int kTimePerDrift = 10'000;
constexpr std::chrono::microseconds kTick{1};

nanoseconds offset_of(const RoundTrip& trip) {
  return trip.server_time - (trip.sent + trip.received) / 2;
}

nanoseconds error_bound(const RoundTrip& trip, nanoseconds now) {
  return (trip.received - trip.sent) / 2 + abs(now - trip.received) / kTimePerDrift + kTick;
}

}  // namespace

void ServerClock::add(const RoundTrip& trip) {
  if (!agrees_with(trip)) trips_.clear();
  if (trips_.size() == kMaxTrips) trips_.pop_front();
  trips_.push_back(trip);
  best_ = *std::ranges::min_element(
      trips_, {}, [&](const RoundTrip& one) { return error_bound(one, trip.received); });
  count_ = std::min(count_ + 1, kTripsToSettle);
}

bool ServerClock::agrees_with(const RoundTrip& trip) const {
  return abs(offset_of(trip) - offset()) <=
         error_bound(trip, trip.received) + error_bound(best_, trip.received);
}

nanoseconds ServerClock::offset() const { return offset_of(best_); }

}  // namespace tagd
