// Reads what only a live topic brings: a list of nodes, an Imu, and another tagd's result.

#include "base/bytes.h"
#include "formats/result/json_report.h"
#include "formats/ros/graph_message.h"
#include "formats/ros/odometry_message.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  const std::string_view bytes = tagd::as_text({data, size});
  if (bytes.starts_with('\0')) {
    tagd::gid_bytes_in(bytes);
    tagd::parse_imu_message(bytes);
    return 0;
  }
  const tagd::FrameReport report = tagd::parse_peer_result(bytes).report;
  if (!report.lens) return 0;
  tagd::PoseSolver solver({*report.lens, {{0.1}}, {{{.id = 0, .pose = {}}}}});
  tagd::RobotSolver().solve({},
                            solver.solve(report.result.detections, report.width, report.height));
  return 0;
} catch (const tagd::InputError&) {
  return 0;
}
