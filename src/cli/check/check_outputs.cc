#include <unistd.h>

#include <filesystem>
#include <thread>

#include "base/http/http_server.h"
#include "cli/check/checks.h"
#include "formats/ros/odometry_message.h"
#include "outputs/jsonl/jsonl_output.h"
#include "outputs/mavlink/mavlink_output.h"
#include "outputs/networktables/networktables.h"
#include "outputs/recording/record_table.h"
#include "pipeline/ros2/ros2_table.h"
#include "pipeline/ros2/topics.h"
#include "pipeline/settings/service_table.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

/// It sends no pose.
std::string reach_robot(const SettingValues& values) {
  RobotInputLog inputs;
  NetworkTables robot(networktables_options(values), inputs);
  const auto is_connected = [&] { return robot.status()->state.starts_with("connected"); };
  for (const auto end = monotonic_now() + kRobotPatience; !is_connected() && monotonic_now() < end;)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  const OutputStatus status = *robot.status();
  if (is_connected()) return status.state;
  throw Error((status.problem.empty() ? "no server answers" : status.problem) +
              "; is the robot's code running?");
}

/// It publishes nothing.
std::string reach_ros2(const SettingValues& values) {
  const std::shared_ptr<RosNode> node = RosNode::join(node_options(values));
  for (const auto* row : {&kRos2.heading, &kRos2.odometry}) {
    if (!values.has(*row)) continue;
    RosSubscription topic(node, values[*row], {kOdometryType, kImuType}, {kMaxDdsMessageBytes, 1});
    const auto end = monotonic_now() + kRobotPatience;
    while (!topic.take(std::chrono::milliseconds(50))) {
      if (monotonic_now() > end) throw Error(topic.why_silent());
    }
  }
  return "joined the domain " + std::to_string(*values[kRos2.domain]);
}

/// Makes nothing: the nearest folder that exists must let this user write.
std::string describe_room(const fs::path& wanted) {
  std::error_code error;
  const fs::path folder = nearest_existing(wanted);
  if (!fs::is_directory(folder, error) || access(folder.c_str(), W_OK) != 0) {
    throw Error("this user cannot write in " + folder.string());
  }
  const std::uintmax_t free_mb = fs::space(folder, error).available / 1'000'000;
  if (free_mb == 0) throw Error("the disk of " + folder.string() + " is full");
  return wanted.string() + ", with " + std::to_string(free_mb) + " MB free";
}

}  // namespace

void check_outputs(Checklist& list, const SettingValues& values) {
  if (values.origin(kRecord.folder) != Origin::kImplied) {
    list.attempt("record", [&] { return describe_room(values[kRecord.folder]); });
  }
  if (const fs::path& file = values[kJsonl.file]; !file.empty() && file != "-") {
    list.attempt("jsonl", [&] { return describe_room(fs::absolute(file).parent_path()); });
  }
  if (!values[kNetworkTables.server].empty())
    list.attempt("networktables", [&] { return reach_robot(values); });
  if (values[kMavlink.link]) list.attempt("mavlink", [&] { return reach_autopilot(values); });
  if (values[kRos2.domain]) list.attempt("ros2", [&] { return reach_ros2(values); });
  const std::optional<HostPort>& address = values[kService.listen];
  if (!address) return;
  try {
    const HttpServer server(*address, [](const HttpRequest&) { return HttpResponse(); });
    list.pass("listen: " + to_string(*address) + " is free");
  } catch (const Error& error) {
    list.fail(std::string(error.what()) + "; if tagd is running, stop it for this check");
  }
}

}  // namespace tagd
