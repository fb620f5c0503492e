// Plays an autopilot's stream, as it is and with each stretch of it made into a sound packet.

#include "base/bytes.h"
#include "outputs/mavlink/autopilot.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using enum tagd::mavlink::MessageId;
  constexpr std::array kIds = {kHeartbeat,        kAttitude, kAttitudeQuaternion,
                               kLocalPositionNed, kTimesync, kOdometry};
  std::chrono::nanoseconds now = std::chrono::seconds(1);
  tagd::Autopilot autopilot({}, true, now);
  std::string_view rest = tagd::as_text({data, size});
  autopilot.receive(rest, size % 2 == 0, now);
  while (rest.size() > 2) {
    const auto id = kIds.at(static_cast<std::uint8_t>(rest[0]) % kIds.size());
    const std::string payload(rest.substr(2, 1 + static_cast<std::uint8_t>(rest[1]) % 255));
    rest.remove_prefix(2 + payload.size());
    autopilot.receive(to_packet(tagd::mavlink::Message{id, payload}, 0), true,
                      now += std::chrono::milliseconds(30));
    autopilot.tick(now);
    autopilot.landing_target({{{0, 0, 1}}, true}, now);
  }
  return 0;
}
