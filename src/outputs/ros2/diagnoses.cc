#include "outputs/ros2/diagnoses.h"

#include "base/text.h"

namespace tagd {
namespace {

using Level = Diagnosis::Level;

/// The worst comes first, and becomes the message. The others stand among the values.
void complain(Diagnosis& diagnosis, Level level, const std::string& words) {
  if (diagnosis.level != Level::kOk) {
    diagnosis.values.emplace_back("also", words);
    return;
  }
  diagnosis.level = level;
  diagnosis.message = words;
}

Diagnosis diagnosis_of(const CameraStatus& camera) {
  Diagnosis diagnosis = {Level::kOk,
                         camera.name,
                         std::string(state_name(camera.state)),
                         camera.name,
                         {{"mode", camera.facts.mode},
                          {"backend", camera.backend},
                          {"fps", with_decimals(camera.fps, 1)},
                          {"results", std::to_string(camera.results)},
                          {"outages", std::to_string(camera.outages)}}};
  for (const auto& [cause, count] : camera.drops.by_name())
    diagnosis.values.emplace_back(std::string("drops_") + cause, std::to_string(count));
  if (camera.latency_ms)
    diagnosis.values.emplace_back("latency_p99_ms", with_decimals(camera.latency_ms->p99, 2));
  if (camera.state == CameraState::kDown) complain(diagnosis, Level::kError, camera.problem);
  if (camera.state == CameraState::kStarting) complain(diagnosis, Level::kWarn, "starting");
  for (const std::string& warning : camera.facts.warnings)
    complain(diagnosis, Level::kWarn, warning);
  return diagnosis;
}

Diagnosis diagnosis_of(const SetupStatus& setup) {
  Diagnosis diagnosis = {Level::kOk, "set-up", "no doubts", "tagd"};
  for (const Doubt& doubt : setup.doubts) complain(diagnosis, Level::kError, doubt.message);
  for (const std::string& warning : setup.warnings) complain(diagnosis, Level::kWarn, warning);
  return diagnosis;
}

Diagnosis diagnosis_of(const OutputStatus& output) {
  Diagnosis diagnosis = {Level::kOk,
                         output.name,
                         output.state,
                         "tagd",
                         {{"dropped", std::to_string(output.dropped)},
                          {"malformed", std::to_string(output.malformed)},
                          {"peers_lost", std::to_string(output.peers_lost)}}};
  if (!output.problem.empty()) complain(diagnosis, Level::kWarn, output.problem);
  return diagnosis;
}

}  // namespace

std::vector<Diagnosis> diagnoses_of(const std::string& node,
                                    const std::vector<CameraStatus>& cameras,
                                    const SetupStatus& setup, const OutputStatus& output) {
  std::vector<Diagnosis> all;
  all.reserve(cameras.size() + 2);
  for (const CameraStatus& camera : cameras) all.push_back(diagnosis_of(camera));
  all.push_back(diagnosis_of(setup));
  all.push_back(diagnosis_of(output));
  for (Diagnosis& diagnosis : all) diagnosis.name.insert(0, node.substr(1) + ": ");
  return all;
}

}  // namespace tagd
