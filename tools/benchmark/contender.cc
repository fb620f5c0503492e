#include "tools/benchmark/contender.h"

#include <memory>
#include <sstream>

#include "tools/benchmark/libapriltag.h"

namespace tagd::benchmark {

DetectorOptions parse_contender(const std::string& name) {
  std::istringstream parts(name);
  std::string backend;
  std::string mode;
  std::string how;
  std::getline(std::getline(std::getline(parts, backend, ':'), mode, ':'), how);
  const bool on_gpu = backend == "cuda" && (how == "spin" || how == "sleep");
  const bool on_cpu = backend == "cpu" && how.size() == 1 && std::isdigit(how[0]) != 0;
  if ((!on_gpu && !on_cpu) || (mode != "fast" && mode != "best")) {
    throw InputError("unknown contender '" + name +
                     "'; give one like cuda:fast:spin or cpu:best:1");
  }
  return {.backend = on_gpu ? Backend::kCuda : Backend::kCpu,
          .mode = mode == "fast" ? Mode::kFast : Mode::kBest,
          .threads = on_cpu ? std::stoi(how) : 1,
          .gpu_wait = how == "spin" ? GpuWait::kSpin : GpuWait::kSleep};
}

Contender make_contender(const std::string& name) {
  if (name == "libapriltag") {
    return [peer = std::make_shared<libapriltag::Detector>(Family::kTag36h11, 2, 2)](
               const FrameView& frame) {
      return Outcome{peer->detect(frame).size(), false};
    };
  }
  return [detector = std::make_shared<Detector>(parse_contender(name))](const FrameView& frame) {
    const DetectionResult& result = detector->detect(frame);
    return Outcome{result.detections.size(), result.buffers_grew};
  };
}

}  // namespace tagd::benchmark
