// Each input is tried as a control message of NetworkTables, and as a request over UDP.

#include "outputs/networktables/robot_feed.h"
#include "outputs/udp/udp_request.h"
#include "tests/fuzz/fuzzer.h"

void tagd::fuzz(std::string_view input) {
  // A topic that ends takes back what it had said. Nothing else comes without a value.
  RobotInputLog inputs(
      [](const RobotInput& taken) { require(std::holds_alternative<ExcludedTags>(taken)); });
  NtSession session;
  RobotFeed feed(session, "", inputs);
  session.take_text(input);
  require(parse_udp_request(input).age_ms >= 0);
}
