#include "pipeline/status/status.h"

#include <algorithm>
#include <cmath>

namespace tagd {

std::string_view state_name(CameraState state) {
  constexpr std::array kNames = {"starting", "streaming", "down", "finished"};
  return kNames.at(static_cast<std::size_t>(state));
}

Drops& Drops::operator+=(const Drops& more) {
  driver += more.driver;
  corrupt += more.corrupt;
  frozen += more.frozen;
  stale += more.stale;
  return *this;
}

std::array<std::pair<const char*, std::int64_t>, 4> Drops::by_name() const {
  return {{{"driver", driver}, {"corrupt", corrupt}, {"frozen", frozen}, {"stale", stale}}};
}

std::optional<Percentiles> percentiles_of(std::vector<double> samples) {
  if (samples.empty()) return std::nullopt;
  std::ranges::sort(samples);
  const auto at = [&](std::size_t percent) {
    return samples[(samples.size() * percent + 99) / 100 - 1];
  };
  return Percentiles{.p50 = at(50), .p90 = at(90), .p99 = at(99), .max = samples.back()};
}

bool is_healthy(const ServiceStatus& status) {
  return !status.is_stalled && std::ranges::all_of(status.cameras, [](const CameraStatus& camera) {
    return camera.state == CameraState::kStreaming || camera.state == CameraState::kFinished;
  });
}

std::optional<double> minutes_left(const ServiceStatus& status) {
  for (const OutputStatus& output : status.outputs) {
    if (output.recorder) return output.recorder->minutes_left;
  }
  return std::nullopt;
}

std::string summary_line(const ServiceStatus& status) {
  std::string line;
  const auto next_part = [&]() -> std::string& { return line.append(line.empty() ? "" : "; "); };
  if (status.is_stalled) next_part() += "stalled";
  for (const CameraStatus& camera : status.cameras) {
    next_part() += camera.name + ": ";
    line += camera.state == CameraState::kStreaming
                ? std::to_string(std::lround(camera.fps)) + " fps"
                : std::string(state_name(camera.state));
    if (!camera.problem.empty()) line += " (" + camera.problem + ')';
  }
  for (const OutputStatus& output : status.outputs) {
    if (!output.problem.empty()) next_part() += output.name + ": " + output.problem;
  }
  for (const Doubt& doubt : status.setup.doubts) next_part() += doubt.message;
  if (!status.gpu_problem.empty()) next_part() += "on the CPU (" + status.gpu_problem + ')';
  if (!status.settings_problem.empty()) next_part() += "not reloaded: " + status.settings_problem;
  std::ranges::replace(line, '\n', ' ');
  return line;
}

}  // namespace tagd
