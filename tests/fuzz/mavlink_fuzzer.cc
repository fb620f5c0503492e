// Plays an autopilot's stream, as it is and with each stretch of it made into a sound packet.

#include "outputs/mavlink/autopilot.h"
#include "tests/fuzz/fuzzer.h"

void tagd::fuzz(std::string_view input) {
  using enum mavlink::MessageId;
  constexpr std::array kIds = {kHeartbeat,        kAttitude, kAttitudeQuaternion,
                               kLocalPositionNed, kTimesync, kOdometry};
  std::chrono::nanoseconds now = std::chrono::seconds(1);
  Autopilot autopilot({}, true, now);
  autopilot.receive(input, input.size() % 2 == 0, now);
  while (input.size() > 2) {
    const auto id = kIds.at(static_cast<std::uint8_t>(input[0]) % kIds.size());
    const std::string payload(input.substr(2, 1 + static_cast<std::uint8_t>(input[1]) % 255));
    input.remove_prefix(2 + payload.size());
    autopilot.receive(to_packet(mavlink::Message{id, payload}, 0), true,
                      now += std::chrono::milliseconds(30));
    autopilot.tick(now);
    autopilot.landing_target({{{0, 0, 1}}, true}, now);
  }
}
