#include "service/daemon/self_test.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <list>
#include <sstream>

#include "draw/random_scene.h"
#include "pipeline/settings/detector_table.h"
#include "service/daemon/no_tag_watch.h"
#include "service/daemon/pipeline.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr double kTolerancePx = 1;

bool is_same_tag(const Detection& found, const Detection& drawn) {
  const auto is_near = [](Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y) < kTolerancePx;
  };
  return found.id == drawn.id && std::ranges::equal(found.corners, drawn.corners, is_near);
}

/// A GPU that is missing has its own trial, and must not end this one.
CameraSettings on_any_backend(CameraSettings camera) {
  if (camera.values[kDetector.backend] == Backend::kCuda)
    camera.values.set(kDetector.backend, Backend::kAuto);
  return camera;
}

/// What watches the set-up in a daemon.
struct Watches {
  explicit Watches(const std::vector<CameraSettings>& cameras) {
    settings.cameras = cameras;
    if (!cameras.empty()) fusion.apply(cameras.front().poses);
    no_tags.apply(settings);
  }

  SetupStatus findings() {
    SetupStatus setup = fusion.status();
    no_tags.finish();
    for (const CameraSettings& camera : settings.cameras) {
      if (const std::string hint = no_tags.hint_for(camera.name); !hint.empty())
        setup.warnings.push_back(camera.name + ": " + hint);
    }
    return setup;
  }

  Settings settings;
  Fusion fusion;
  NoTagWatch no_tags;
};

}  // namespace

std::string self_test(Backend backend) {
  const RenderedFrame drawn = random_frame({}, 1);
  CameraSettings camera;
  camera.values.set(kDetector.backend, backend);
  Fusion fusion;
  FrameProcessor processor(camera, fusion);
  const Frame frame = {std::make_shared<FrameBuffer>(Pixels{{}, view_of(drawn.image)})};
  const FrameReport report = processor.process(frame, {}, {.repeat = 5}).report;
  if (!std::ranges::equal(report.result.detections, drawn.truth, is_same_tag)) {
    throw Error("it misreads a test picture; build tagd again on this machine");
  }
  std::ostringstream text;
  text << "found all " << drawn.truth.size() << " tags of a test picture in "
       << std::setprecision(3) << report.detect_ms << " ms";
  if (backend == Backend::kCuda) text << " on " << processor.detector().backend_note();
  return text.str();
}

CameraTrial try_cameras(const std::vector<CameraSettings>& cameras, std::chrono::seconds duration) {
  Watches watches(cameras);
  const RobotInputLog inputs;
  const PipelineLinks links = {watches.fusion, inputs,
                               std::bind_front(&NoTagWatch::publish, &watches.no_tags)};
  std::list<Pipeline> pipelines;
  for (const CameraSettings& camera : cameras)
    pipelines.emplace_back(std::vector{on_any_backend(camera)}, links).start();
  const auto is_starting = [](const Pipeline& pipeline) {
    return pipeline.status().front().state == CameraState::kStarting && !pipeline.is_stalled();
  };
  while (std::ranges::any_of(pipelines, is_starting)) std::this_thread::sleep_for(20ms);
  for (const auto end = monotonic_now() + duration; !pipelines.empty() && monotonic_now() < end;) {
    std::this_thread::sleep_for(20ms);
    watches.no_tags.poll();
  }

  std::vector<CameraStatus> statuses;
  for (const Pipeline& pipeline : pipelines) {
    pipeline.check();
    CameraStatus& status = statuses.emplace_back(pipeline.status().front());
    if (status.state == CameraState::kStarting) status.problem = "its driver does not answer";
  }
  for (Pipeline& pipeline : pipelines) pipeline.stop();  // The findings need a free core.
  return {statuses, watches.findings()};
}

SetupStatus try_replay(const std::vector<CameraSettings>& cameras, std::chrono::seconds duration) {
  constexpr int kMaxFrames = 500;
  Watches watches(cameras);
  std::deque<FrameProcessor> processors;
  Replay replay;
  for (const CameraSettings& camera : cameras)
    replay.add(camera, processors.emplace_back(on_any_backend(camera), watches.fusion).pool());
  std::optional<std::chrono::nanoseconds> start;
  for (int count = 0; count < kMaxFrames; ++count) {
    std::optional<Replay::Item> item = replay.next([](std::size_t, const InputError&) {});
    if (!item || item->frame.time - start.value_or(item->frame.time) > duration) break;
    auto& [camera, frame] = *item;
    start = start.value_or(frame.time);
    frame.origin = cameras[camera].name;
    try {
      watches.no_tags.publish(
          {frame, processors[camera]
                      .process(frame, frame.recorded_inputs.value_or(PoseInputs{}), {})
                      .report});
    } catch (const BadFrame&) {
      continue;
    }
    watches.no_tags.poll();
  }
  return watches.findings();
}

}  // namespace tagd
