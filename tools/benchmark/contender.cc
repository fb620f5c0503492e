#include "tools/benchmark/contender.h"

#include <map>
#include <memory>
#include <sstream>

#include "base/bytes.h"
#include "tools/benchmark/libapriltag.h"

namespace tagd::benchmark {

DetectorOptions parse_contender(const std::string& name) {
  const std::map<std::string, Mode> modes = {
      {"best", Mode::kBest}, {"fast", Mode::kFast}, {"far", Mode::kFar}};
  const std::map<std::string, GpuWait> waits = {
      {"sleep", GpuWait::kSleep}, {"spin", GpuWait::kSpin}, {"auto", GpuWait::kAuto}};
  std::istringstream parts(name);
  std::string backend;
  std::string mode;
  std::string how;
  for (std::string* part : {&backend, &mode, &how}) std::getline(parts, *part, ':');
  if (modes.contains(mode) && backend == "cuda" && waits.contains(how))
    return {.backend = Backend::kCuda, .mode = modes.at(mode), .gpu_wait = waits.at(how)};
  if (modes.contains(mode) && backend == "cpu" && how.size() == 1 && std::isdigit(how[0]) != 0)
    return {.backend = Backend::kCpu, .mode = modes.at(mode), .threads = std::stoi(how)};
  throw InputError("unknown contender '" + name + "'; give one like cuda:fast:spin or cpu:best:1");
}

Contender make_contender(const std::string& name) {
  if (name == "libapriltag") {
    return [peer = std::make_shared<libapriltag::Detector>(Family::kTag36h11, 2, 2)](
               const Input& input) {
      return Outcome{peer->detect(input.pixels.view).size(), false};
    };
  }
  return [detector = std::make_shared<Detector>(parse_contender(name)),
          is_jpeg = name.ends_with(":jpeg")](const Input& input) {
    const DetectionResult& result =
        is_jpeg ? detector->detect_jpeg(as_bytes(input.file)) : detector->detect(input.pixels.view);
    return Outcome{result.detections.size(), result.buffers_grew, result.decode_ms};
  };
}

}  // namespace tagd::benchmark
