#include "outputs/networktables/photon_time_sync.h"

#include <utility>

#include "base/bytes.h"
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
  ByteWriter bytes;
  bytes.number<std::uint8_t>(kVersion).number<std::uint8_t>(kind).number<std::int64_t>(sent / 1us);
  return bytes.take();
}

}  // namespace

PhotonTimeSync::PhotonTimeSync(const HostPort& robot)
    : socket_(robot, std::bind_front(&PhotonTimeSync::receive, this)) {
  ping();
}

PhotonTimeSync::News PhotonTimeSync::take_news() {
  if (monotonic_now() >= last_ping_.load() + kPingInterval) ping();
  return news_.replace({});
}

void PhotonTimeSync::ping() {
  last_ping_ = monotonic_now();
  socket_.try_send(opening(kPing, last_ping_));  // If that fails, the robot sees the missing pongs.
}

std::string PhotonTimeSync::receive(std::string_view answer) {
  const nanoseconds now = monotonic_now();
  const nanoseconds sent = last_ping_;
  const std::string expected = opening(kPong, sent);
  const auto news = news_.lock();
  if (answer.size() != kPongBytes || !answer.starts_with(expected.substr(0, 2))) {
    ++news->malformed;
  } else if (answer.starts_with(expected)) {
    news->pong = {sent, ByteReader(answer.substr(expected.size())).number<std::uint64_t>(), now};
  }
  return {};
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
