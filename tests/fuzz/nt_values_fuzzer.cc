// Each input is a binary message from a server that has announced all of the robot's inputs.

#include <cstdint>
#include <cstdlib>

#include "outputs/networktables/robot_feed.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tagd;
  RobotInputLog inputs([](const RobotInput& input) {
    const auto* tags = std::get_if<ExcludedTags>(&input);
    if (tags != nullptr && tags->ids.size() > kMaxNtListItems) std::abort();
  });
  NtSession session;
  RobotFeed feed(session, "", inputs);
  feed.follow_mounts({"a"});
  session.take_text(R"([{"method":"announce","params":{"name":"/inputs/heading","id":1}},
      {"method":"announce","params":{"name":"/inputs/excluded_tags","id":2}},
      {"method":"announce","params":{"name":"/inputs/recording","id":3}},
      {"method":"announce","params":{"name":"/FMSInfo/FMSControlData","id":4}},
      {"method":"announce","params":{"name":"/FMSInfo/EventName","id":5}},
      {"method":"announce","params":{"name":"/inputs/layout","id":6}},
      {"method":"announce","params":{"name":"/inputs/mounts/a","id":7}}])");
  const std::chrono::hours now(1000);
  session.take_binary({reinterpret_cast<const char*>(data), size}, now);
  feed.note_contact();
  std::ignore = inputs.inputs_for({.buffer = {}, .time = now, .origin = "a"});
  if (session.to_server_us(now) < 2) std::abort();
  return 0;
}
