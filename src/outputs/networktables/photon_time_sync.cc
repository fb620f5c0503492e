#include "outputs/networktables/photon_time_sync.h"

#include <cstring>
#include <utility>

#include "base/clock.h"
#include "formats/wpilib/wpilib.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

constexpr auto kPingInterval = 1s;
constexpr std::uint8_t kVersion = 1;
constexpr std::uint8_t kPing = 1;
constexpr std::uint8_t kPong = 2;
constexpr std::size_t kPongBytes = 18;

/// A whole ping, or a pong up to the server's time.
std::string opening(std::uint8_t kind, nanoseconds sent) {
  StructBytes bytes;
  bytes.put<std::uint8_t>(kVersion).put<std::uint8_t>(kind).put<std::int64_t>(sent / 1us);
  return std::string(bytes.value().bytes);
}

}  // namespace

PhotonTimeSync::PhotonTimeSync(const HostPort& robot)
    : socket_(robot), thread_([this](const std::stop_token& stop) {
        while (!stop.stop_requested()) exchange(stop);
      }) {}

PhotonTimeSync::News PhotonTimeSync::take_news() {
  const std::lock_guard lock(mutex_);
  return std::exchange(news_, {});
}

void PhotonTimeSync::exchange(const std::stop_token& stop) {
  const nanoseconds sent = monotonic_now();
  std::ignore = socket_.try_send(opening(kPing, sent));  // The robot sees the missing pongs.
  const std::string expected = opening(kPong, sent);
  for (nanoseconds now = sent; now < sent + kPingInterval && !stop.stop_requested();) {
    const std::optional<std::string> answer = socket_.receive(
        std::chrono::ceil<std::chrono::milliseconds>(sent + kPingInterval - now), stop);
    now = monotonic_now();
    if (!answer) continue;
    const std::lock_guard lock(mutex_);
    if (answer->size() != kPongBytes || !answer->starts_with(expected.substr(0, 2))) {
      ++news_.malformed;
    } else if (answer->starts_with(expected)) {
      Pong& pong = news_.pong.emplace(Pong{sent, 0, now});
      std::memcpy(&pong.server_ticks, &(*answer)[expected.size()], sizeof pong.server_ticks);
    }
  }
}

void refine_clock(ServerClock& clock, const PhotonTimeSync::Pong& pong) {
  for (const nanoseconds tick : {nanoseconds(1us), 1ns}) {
    if (std::cmp_greater(pong.server_ticks, ServerClock::kMaxTime / tick)) continue;
    const RoundTrip trip = {pong.sent, tick * static_cast<std::int64_t>(pong.server_ticks),
                            pong.received};
    if (clock.agrees_with(trip)) return clock.add(trip);
  }
}

}  // namespace tagd
