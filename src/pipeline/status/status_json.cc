#include "base/document/json_writer.h"
#include "pipeline/status/status.h"

namespace tagd {
namespace {

constexpr int kDecimals = 3;

void add(JsonWriter& json, const std::optional<Percentiles>& times) {
  if (!times) {
    json.null();
    return;
  }
  json.open('{').key("p50").with_decimals(times->p50, kDecimals);
  json.key("p90").with_decimals(times->p90, kDecimals);
  json.key("p99").with_decimals(times->p99, kDecimals);
  json.key("max").with_decimals(times->max, kDecimals).close('}');
}

void add_counts(JsonWriter& json, const auto& counts) {
  json.open('{');
  for (const auto& [name, count] : counts) json.escaped_key(name).integer(count);
  json.close('}');
}

void add(JsonWriter& json, const CameraStatus& camera) {
  json.key("name").text(camera.name);
  json.key("state").text(state_name(camera.state));
  json.key("problem").text_or_null(camera.problem);
  json.key("warnings").list(camera.facts.warnings);
  json.key("mode").text_or_null(camera.facts.mode);
  add_counts(json.key("controls"), camera.facts.controls);
  json.key("clock").text_or_null(camera.facts.mode.empty() ? "" : std::string(camera.facts.clock));
  json.key("backend").text(camera.backend);
  json.key("decoder").text_or_null(camera.decoder);
  json.key("fps").with_decimals(camera.fps, kDecimals);
  json.key("frames_in").integer(camera.frames_in);
  json.key("results").integer(camera.results);
  add_counts(json.key("drops"), camera.drops.by_name());
  json.key("outages").integer(camera.outages);
  add(json.key("latency_ms"), camera.latency_ms);
}

void add(JsonWriter& json, const OutputStatus& output) {
  json.key("name").text(output.name);
  json.key("state").text_or_null(output.state);
  json.key("problem").text_or_null(output.problem);
  json.key("written").integer(output.written);
  json.key("dropped").integer(output.dropped);
  json.key("queued").integer(output.queued);
  json.key("malformed").integer(output.malformed);
  json.key("overtaken").integer(output.overtaken);
  json.key("peers_lost").integer(output.peers_lost);
  if (!output.recorder) return;
  json.key("switched_on").boolean(output.recorder->is_switched_on);
  json.key("match").text_or_null(output.recorder->match);
}

void add(JsonWriter& json, const TagStatus& tag) {
  json.key("family").text(tag.family);
  json.key("id").integer(tag.id);
  json.key("samples").integer(tag.samples);
  json.key("residual_m").with_decimals(tag.residual_m, kDecimals);
  json.key("residual_px").with_decimals(tag.residual_px, kDecimals);
  json.key("dropped_share").with_decimals(tag.dropped_share, kDecimals).key("moved_m");
  tag.moved_m ? json.with_decimals(*tag.moved_m, kDecimals) : json.null();
}

void add(JsonWriter& json, const Doubt& doubt) {
  json.key("cause").text(cause_name(doubt.cause));
  json.key("camera").text_or_null(doubt.camera);
  json.key("message").text(doubt.message);
}

void add_objects(JsonWriter& json, const auto& parts) {
  json.open('[');
  for (const auto& part : parts) {
    add(json.open('{'), part);
    json.close('}');
  }
  json.close(']');
}

}  // namespace

std::string to_json(const ServiceStatus& status) {
  JsonWriter json;
  json.open('{').key("version").text(status.version);
  json.key("uptime_s").with_decimals(status.uptime_s, kDecimals);
  json.key("healthy").boolean(is_healthy(status));
  json.key("stalled").boolean(status.is_stalled);
  json.key("settings_problem").text_or_null(status.settings_problem);
  json.key("gpu_problem").text_or_null(status.gpu_problem);
  json.key("temperatures_c").open('{');
  for (const auto& [zone, degrees] : status.machine.temperatures_c)
    json.escaped_key(zone).with_decimals(degrees, kDecimals);
  json.close('}').key("free_disk_bytes");
  status.machine.free_disk_bytes ? json.integer(*status.machine.free_disk_bytes) : json.null();
  const std::optional<double> minutes = minutes_left(status);
  minutes ? json.key("minutes_left").with_decimals(*minutes, 2) : json.key("minutes_left").null();
  add_objects(json.key("cameras"), status.cameras);
  add_objects(json.key("outputs"), status.outputs);
  add_objects(json.key("tags"), status.setup.tags);
  add_objects(json.key("doubts"), status.setup.doubts);
  json.key("warnings").list(status.setup.warnings);
  return json.key("excluded_tags").list(status.excluded_tags).close('}').take();
}

}  // namespace tagd
