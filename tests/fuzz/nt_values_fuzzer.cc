// Each input is a binary message from a server that has announced all of the robot's inputs.

#include "outputs/networktables/robot_feed.h"
#include "tests/fuzz/fuzzer.h"

void tagd::fuzz(std::string_view input) {
  RobotInputLog inputs([](const RobotInput& taken) {
    const auto* tags = std::get_if<ExcludedTags>(&taken);
    require(tags == nullptr || tags->ids.size() <= kMaxNtListItems);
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
      {"method":"announce","params":{"name":"/inputs/mounts/a","id":7}},
      {"method":"announce","params":{"name":"/inputs/odometry","id":8}},
      {"method":"announce","params":{"name":"/FMSInfo/MatchType","id":9}},
      {"method":"announce","params":{"name":"/FMSInfo/MatchNumber","id":10}},
      {"method":"announce","params":{"name":"/DriverStation/ControlWord","id":11}}])");
  const std::chrono::hours now(1000);
  session.take_binary(input, now);
  feed.note_contact();
  std::ignore = inputs.inputs_for({.buffer = {}, .time = now, .origin = "a"});
  require(session.to_server_us(now) >= 2);
}
