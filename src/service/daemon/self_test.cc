#include "service/daemon/self_test.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <list>
#include <sstream>

#include "draw/random_scene.h"
#include "pipeline/timed_search.h"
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

}  // namespace

std::string self_test(Backend backend) {
  const RenderedFrame drawn = random_frame({}, 1);
  DetectorOptions options;
  options.backend = backend;
  Detector detector(options);
  const FrameReport report =
      timed_search(detector, {.memory = {}, .view = view_of(drawn.image)}, 5);
  if (!std::ranges::equal(report.result.detections, drawn.truth, is_same_tag)) {
    throw Error("it misreads a test picture; build tagd again on this machine");
  }
  std::ostringstream text;
  text << "found all " << drawn.truth.size() << " tags of a test picture in "
       << std::setprecision(3) << report.detect_ms << " ms";
  if (backend == Backend::kCuda) text << " on " << detector.backend_note();
  return text.str();
}

std::vector<CameraStatus> try_cameras(const std::vector<CameraSettings>& cameras,
                                      const CameraOpener& open) {
  std::list<Pipeline> pipelines;
  for (CameraSettings camera : cameras) {
    camera.detector.backend = Backend::kCpu;  // The GPU has its own trial.
    pipelines.emplace_back(camera, open, [](const Publication&) {}).start();
  }
  const auto is_starting = [](const Pipeline& pipeline) {
    return pipeline.status().state == CameraState::kStarting && !pipeline.is_stalled();
  };
  while (std::ranges::any_of(pipelines, is_starting)) std::this_thread::sleep_for(20ms);
  if (!pipelines.empty()) std::this_thread::sleep_for(1s);

  std::vector<CameraStatus> statuses;
  for (const Pipeline& pipeline : pipelines) {
    pipeline.check();
    CameraStatus& status = statuses.emplace_back(pipeline.status());
    if (status.state == CameraState::kStarting) status.problem = "its driver does not answer";
  }
  return statuses;
}

}  // namespace tagd
