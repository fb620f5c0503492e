#include "pipeline/status/status.h"

#include <nlohmann/json.hpp>

#include <cmath>

#include "pipeline/status/status.h"

namespace tagd {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

double to_thousandths(double value) { return std::round(value * 1e3) / 1e3; }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json describe(const std::optional<Percentiles>& times) {
  if (!times) return {};
  return {{"p50", to_thousandths(times->p50)},
          {"p90", to_thousandths(times->p90)},
          {"p99", to_thousandths(times->p99)},
          {"max", to_thousandths(times->max)}};
}

Json describe(const CameraStatus& camera) {
  Json drops;
  for (const auto& [cause, count] : camera.drops.by_name()) drops[cause] = count;
  return {{"name", camera.name},
          {"state", state_name(camera.state)},
          {"problem", text_or_null(camera.problem)},
          {"warnings", camera.facts.warnings},
          {"mode", text_or_null(camera.facts.mode)},
          {"controls", camera.facts.controls},
          {"backend", camera.backend},
          {"fps", to_thousandths(camera.fps)},
          {"frames_in", camera.frames_in},
          {"results", camera.results},
          {"drops", std::move(drops)},
          {"outages", camera.outages},
          {"latency_ms", describe(camera.latency_ms)}};
}

Json describe(const OutputStatus& output) {
  return {{"name", output.name},
          {"state", text_or_null(output.state)},
          {"problem", text_or_null(output.problem)},
          {"written", output.written},
          {"dropped", output.dropped},
          {"queued", output.queued},
          {"malformed", output.malformed}};
}

Json describe(const TagStatus& tag) {
  return {{"family", tag.family},
          {"id", tag.id},
          {"samples", tag.samples},
          {"residual_m", to_thousandths(tag.residual_m)},
          {"residual_px", to_thousandths(tag.residual_px)},
          {"dropped_share", to_thousandths(tag.dropped_share)}};
}

}  // namespace

std::string to_json(const ServiceStatus& status) {
  Json json = {{"version", status.version},
               {"uptime_s", to_thousandths(status.uptime_s)},
               {"healthy", is_healthy(status)},
               {"stalled", status.is_stalled},
               {"settings_problem", text_or_null(status.settings_problem)},
               {"cameras", Json::array()},
               {"outputs", Json::array()},
               {"tags", Json::array()},
               {"excluded_tags", status.excluded_tags}};
  for (const CameraStatus& camera : status.cameras) json["cameras"].push_back(describe(camera));
  for (const OutputStatus& output : status.outputs) json["outputs"].push_back(describe(output));
  for (const TagStatus& tag : status.tags) json["tags"].push_back(describe(tag));
  return dump(json);
}

}  // namespace tagd
