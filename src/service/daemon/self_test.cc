#include <algorithm>
#include <cmath>
#include <iomanip>
#include <list>
#include <sstream>

#include "draw/random_scene.h"
#include "pipeline/settings/detector_table.h"
#include "service/daemon/pipeline.h"
#include "service/daemon/self_test.h"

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

std::vector<CameraStatus> try_cameras(const std::vector<CameraSettings>& cameras,
                                      std::chrono::seconds duration) {
  Fusion fusion;
  const RobotInputLog inputs;
  const PipelineLinks links = {fusion, inputs, [](const Publication&) {}};
  std::list<Pipeline> pipelines;
  for (CameraSettings camera : cameras) {
    // A GPU that is missing has its own trial, and must not end this one.
    if (camera.values[kDetector.backend] == Backend::kCuda)
      camera.values.set(kDetector.backend, Backend::kAuto);
    pipelines.emplace_back(std::vector{camera}, links).start();
  }
  const auto is_starting = [](const Pipeline& pipeline) {
    return pipeline.status().front().state == CameraState::kStarting && !pipeline.is_stalled();
  };
  while (std::ranges::any_of(pipelines, is_starting)) std::this_thread::sleep_for(20ms);
  if (!pipelines.empty()) std::this_thread::sleep_for(duration);

  std::vector<CameraStatus> statuses;
  for (const Pipeline& pipeline : pipelines) {
    pipeline.check();
    CameraStatus& status = statuses.emplace_back(pipeline.status().front());
    if (status.state == CameraState::kStarting) status.problem = "its driver does not answer";
  }
  return statuses;
}

}  // namespace tagd
