// Each input is tried as a control message of NetworkTables, and as a request over UDP.

#include <cstdint>
#include <cstdlib>

#include "outputs/networktables/robot_feed.h"
#include "outputs/udp/udp_request.h"
#include "tagd/error.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tagd;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  RobotInputLog inputs([](const RobotInput& input) {
    // A topic that ends takes back what it had said. Nothing else comes without a value.
    if (!std::holds_alternative<ExcludedTags>(input)) std::abort();
  });
  NtSession session;
  RobotFeed feed(session, "", inputs);
  session.take_text(text);
  try {
    if (!(parse_udp_request(text).age_ms >= 0)) std::abort();
  } catch (const InputError&) {
    // As most should be.
  }
  return 0;
}
