#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "base/input_file.h"
#include "base/log.h"
#include "base/replace_file.h"
#include "cli/checklist.h"
#include "cli/command.h"
#include "cli/config_flag.h"
#include "formats/ros/odometry_message.h"
#include "outputs/jsonl/jsonl_output.h"
#include "outputs/mavlink/mavlink_output.h"
#include "outputs/networktables/networktables.h"
#include "outputs/recording/record_table.h"
#include "pipeline/replay.h"
#include "pipeline/ros2/ros2_table.h"
#include "pipeline/ros2/topics.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "service/daemon/daemon.h"
#include "service/daemon/self_test.h"
#include "service/settings/load_settings.h"
#include "sources/v4l2/camera_list.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds kTrialTime{1};
constexpr std::chrono::seconds kTrialTimeWithLayout{6};
constexpr std::chrono::seconds kRobotPatience{3};
constexpr std::chrono::seconds kReportedTrialTime{10};

struct CheckTable : SettingTable {
  Setting<fs::path> report = flag("report", a_path("a text file"), kUnset,
                                  "Times each camera for ten seconds, and saves all findings for a "
                                  "bug report. They hold no password or token.");
};

const CheckTable kCheck;

void list_cameras(Checklist& list, const std::vector<FoundCamera>& cameras) {
  if (cameras.empty()) list.note("none; plug one in, and see whether 'lsusb' shows it");
  for (const FoundCamera& camera : cameras) {
    if (!camera.problem.empty()) {
      list.fail(camera.node + ": " + camera.problem);
      continue;
    }
    list.pass(camera.node + ": " + camera.model);
    for (const std::string& name : camera.stable_names) list.detail("source: " + name);
    for (const std::string& mode : camera.mode_lines) list.detail("mode: " + mode);
    for (const VideoControl& control : camera.controls) {
      list.detail("control: " + control.name + ", " + std::to_string(control.least) + " to " +
                  std::to_string(control.most));
    }
  }
}

void note_the_pages_part(Checklist& list, const Settings& settings) {
  const SettingsText text = text_in_force(settings.file, settings.flags, default_state_folder());
  if (!text.changed_keys.empty()) list.note(text.describe_changes());
  if (settings.cameras.empty())
    list.note("to add a camera, start tagd with these settings, and open its page /setup/");
}

void check_backends(Checklist& list, bool needs_gpu) {
  list.attempt("cpu", [] { return self_test(Backend::kCpu); });
  const Detector usual;
  if (usual.backend() == Backend::kCuda) {
    list.attempt("cuda", [] { return self_test(Backend::kCuda); });
    return;
  }
  const std::string text =
      "cuda: " + usual.backend_note() +
      ". A GPU needs a build with CUDA, and on a Jetson a user in the groups video and render";
  needs_gpu ? list.fail(text) : list.note(text);
}

void check_name(Checklist& list, const CameraSettings& camera) {
  const std::string& source = camera.values[kCamera.source];
  if (source.starts_with("/dev/v4l/by-id/")) {
    list.note(camera.name + ": two cameras of one model may share an id; by-path is safer");
  } else if (source.starts_with("/dev/video")) {
    const std::vector<std::string> names = stable_names_of(source);
    list.note(camera.name + ": this number can change at a boot; use " +
              (names.empty() ? "a name from /dev/v4l/by-path" : names.front()));
  }
}

void check_receive_buffer(Checklist& list, const CameraSettings& camera) {
  const std::int64_t most_bytes = Machine().max_receive_buffer_bytes().value_or(INT64_MAX);
  if (!names_a_topic(camera.values[kCamera.source]) || most_bytes >= kWantedReceiveBufferBytes)
    return;
  list.note(camera.name + ": a socket may buffer only " + std::to_string(most_bytes >> 10) +
            " KiB, so large pictures may be lost. To allow more:");
  list.detail("echo net.core.rmem_max=8388608 | sudo tee /etc/sysctl.d/60-tagd.conf");
  list.detail("sudo sysctl --system");
}

std::string timing_of(const CameraStatus& camera) {
  std::ostringstream text;
  text.precision(4);
  text << camera.fps << " fps on " << camera.backend << "; clock: " << camera.facts.clock;
  if (const auto& times = camera.latency_ms)
    text << "; latency in ms: median " << times->p50 << ", p99 " << times->p99 << ", most "
         << times->max;
  text << "; drops:";
  for (const auto& [cause, count] : camera.drops.by_name()) text << ' ' << cause << ' ' << count;
  return text.str();
}

void list_setup(Checklist& list, const SetupStatus& setup) {
  for (const Doubt& doubt : setup.doubts) list.fail(doubt.message);
  for (const std::string& warning : setup.warnings) list.note(warning);
}

/// All together, since cameras that work alone may not fit on their bus.
void check_live_cameras(Checklist& list, const std::vector<CameraSettings>& cameras,
                        std::chrono::seconds duration) {
  const CameraTrial trial = try_cameras(cameras, duration);
  list_setup(list, trial.setup);
  for (const CameraStatus& camera : trial.cameras) {
    if (camera.state == CameraState::kStreaming) {
      list.pass(camera.name + ": " + camera.facts.mode + "; " + std::to_string(camera.results) +
                " frames came");
      list.detail(timing_of(camera));
      for (const auto& [name, value] : camera.facts.controls)
        list.detail(name + " is " + std::to_string(value));
    } else {
      list.fail(camera.name + ": " + camera.problem);
    }
    for (const std::string& warning : camera.facts.warnings)
      list.fail(camera.name + ": " + warning);
  }
}

std::vector<CameraSettings> with_defaults(const std::vector<FoundCamera>& found) {
  std::vector<CameraSettings> cameras;
  for (const FoundCamera& camera : found) {
    if (camera.problem.empty())
      cameras.push_back(load_settings({}, {{"source", camera.node}}).cameras.front());
  }
  return cameras;
}

void check_sources(Checklist& list, const Settings& settings, std::chrono::seconds duration) {
  for (const std::string& warning : settings.warnings) list.note(warning);
  if (settings.poses.has(kPoses.layout)) duration = std::max(duration, kTrialTimeWithLayout);
  std::vector<CameraSettings> live;
  std::vector<CameraSettings> played;
  for (const CameraSettings& camera : settings.cameras) {
    if (camera.is_live()) {
      live.push_back(camera);
      check_name(list, camera);
      check_receive_buffer(list, camera);
      if (names_a_topic(camera.values[kCamera.source]))
        duration = std::max(duration, kRobotPatience);
      continue;
    }
    list.attempt(camera.name, [&] {
      PixelPool pool;
      Replay replay;
      replay.add(camera, pool);
      const auto refuse = [](std::size_t, const InputError& error) { throw error; };
      const FrameView first = replay.next(refuse).value().frame.on_host(pool).view;
      played.push_back(camera);
      return "frames of " + std::to_string(first.width) + 'x' + std::to_string(first.height);
    });
  }
  try {
    if (!played.empty()) list_setup(list, try_replay(played, duration));
  } catch (const InputError& error) {
    list.fail(error.what());
  }
  check_live_cameras(list, live, duration);
}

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

constexpr std::string_view kReportTitle = "Report of tagd check\n";

/// A slip of the hand must not cost the settings or a calibration.
void refuse_to_replace_another_file(const fs::path& report) {
  std::error_code ignored;
  if (!fs::exists(report, ignored)) return;
  if (fs::is_regular_file(report, ignored) &&
      (fs::is_empty(report, ignored) ||
       InputFile(report).peek(0, kReportTitle.size()) == kReportTitle)) {
    return;
  }
  throw UsageError("--report: " + report.string() + " exists, and is not an earlier report");
}

void save(const fs::path& report, const Checklist& list) try {
  replace_file(report, std::string(kReportTitle) + list.text());
} catch (const std::system_error& error) {
  throw Error("cannot write " + report.string() + ": " + error.code().message());
}

/// The list says it all, except for an error that ends the check.
struct MutedLog {
  MutedLog() { set_log_level(LogLevel::kOff); }
  MutedLog(const MutedLog&) = delete;
  MutedLog& operator=(const MutedLog&) = delete;
  ~MutedLog() { set_log_level(LogLevel::kError); }
};

int check(const Arguments& arguments) {
  if (!arguments.operands.empty()) {
    throw UsageError("unexpected argument '" + arguments.operands[0] +
                     "'; give a file as --config=...");
  }
  const std::optional<fs::path> report = arguments.values_of(kCheck.rows).find(kCheck.report);
  Checklist list;
  if (report) {
    refuse_to_replace_another_file(*report);
    save(*report, list);  // To fail before the long trial, if it must.
  }
  std::optional<Settings> settings;
  list.heading("Settings");
  if (arguments.flags.contains("config") || arguments.flags.contains("source")) {
    list.attempt("settings", [&] {
      settings = daemon_settings(arguments);
      return "valid; cameras: " + std::to_string(settings->cameras.size());
    });
    if (settings) note_the_pages_part(list, *settings);
  } else {
    list.note("none given; --config=FILE checks a file, and tries its cameras");
  }
  const MutedLog muted;

  list.heading("This machine");
  check_machine(list, Machine());
  list.heading("Cameras that are plugged in");
  const std::vector<FoundCamera> cameras = find_cameras();
  list_cameras(list, cameras);
  if (report || std::ranges::any_of(cameras, &FoundCamera::is_usb)) {
    list.heading("USB");
    check_usb(list, Machine());
  }
  list.heading("Back ends");
  const auto wants_gpu = [](const auto& camera) {
    return camera.values[kDetector.backend] == Backend::kCuda;
  };
  check_backends(list, settings && std::ranges::any_of(settings->cameras, wants_gpu));
  if (settings) {
    list.heading("Sources and outputs of the settings");
    check_sources(list, *settings, report ? kReportedTrialTime : kTrialTime);
    check_outputs(list, settings->values);
  } else if (report && !cameras.empty()) {
    list.heading("Each camera, with its defaults");
    check_live_cameras(list, with_defaults(cameras), kReportedTrialTime);
  }
  list.heading(list.failures() == 0 ? "All is well."
                                    : "To fix: " + std::to_string(list.failures()));
  if (report) save(*report, list);
  return list.failures() == 0 ? kExitSuccess : kExitFailure;
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .operands = "",
          .summary = "Check the settings, the cameras and the back ends.",
          .details =
              "It takes the flags of 'tagd run', lists each camera's stable names, modes and "
              "controls, and says what to fix. The status is 1 if there is anything.",
          .rows = joined({kCheck.rows, daemon_flags()}),
          .run = check};
}

}  // namespace tagd
