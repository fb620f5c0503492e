#include <algorithm>
#include <sstream>

#include "cli/check/checks.h"
#include "pipeline/replay.h"
#include "pipeline/ros2/ros2_table.h"
#include "pipeline/ros2/topics.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/pose_table.h"
#include "service/daemon/self_test.h"
#include "service/settings/load_settings.h"

namespace tagd {
namespace {

constexpr std::chrono::seconds kTrialTimeWithLayout{6};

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
  for (const std::string& warning : setup.warnings) list.warn(warning);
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

}  // namespace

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

void check_with_defaults(Checklist& list, const std::vector<FoundCamera>& found,
                         std::chrono::seconds duration) {
  std::vector<CameraSettings> cameras;
  for (const FoundCamera& camera : found) {
    if (camera.problem.empty())
      cameras.push_back(load_settings({}, {{"source", camera.node}}).cameras.front());
  }
  check_live_cameras(list, cameras, duration);
}

}  // namespace tagd
