// Reads what only a live topic brings: a list of nodes, an Imu, and another tagd's result.

#include "formats/result/json_report.h"
#include "formats/ros/graph_message.h"
#include "formats/ros/odometry_message.h"
#include "tests/fuzz/fuzzer.h"

void tagd::fuzz(std::string_view input) {
  if (input.starts_with('\0')) {
    accepts([&] { gid_bytes_in(input); });
    parse_imu_message(input);
    return;
  }
  const FrameReport report = parse_peer_result(input).report;
  if (!report.lens) return;
  PoseSolver solver({*report.lens, {{0.1}}, {{{.id = 0, .pose = {}}}}});
  RobotSolver().solve({}, solver.solve(report.result.detections, report.width, report.height));
}
