// Each input is tried as a control message of NetworkTables, and as a request over UDP.

#include <cstdint>
#include <cstdlib>

#include "outputs/networktables/nt_control.h"
#include "outputs/networktables/tagd_topics.h"
#include "tagd/error.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace tagd;
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  const RobotInputs inputs = {[](std::chrono::nanoseconds, double) { std::abort(); },
                              [](const std::vector<int>&) {}, [](bool) { std::abort(); }};
  NtSession session;
  subscribe_to_robot(session, "", inputs);
  session.take_text(text);
  try {
    if (!(parse_udp_request(text).age_ms >= 0)) std::abort();
  } catch (const InputError&) {
    // As most should be.
  }
  return 0;
}
