#include <sstream>

#include "base/document/json_writer.h"
#include "pipeline/status/status.h"

namespace tagd {
namespace {

std::string label(const char* name, const std::string& value) {
  std::string text = std::string(name) + "=\"";
  for (const char c : as_utf8(value)) {
    if (c == '\\' || c == '"' || c == '\n') text += '\\';
    text += c == '\n' ? 'n' : c;
  }
  return text + '"';
}

/// Prometheus' text format, which wants all samples of a metric together.
class Exposition {
 public:
  Exposition() { text_.precision(15); }

  void begin(const char* name, const char* type, const char* help) {
    name_ = std::string("tagd_") + name;
    text_ << "# HELP " << name_ << ' ' << help << "\n# TYPE " << name_ << ' ' << type << '\n';
  }

  void add(const std::string& labels, double value) {
    text_ << name_ << (labels.empty() ? "" : '{' + labels + '}') << ' ' << value << '\n';
  }

  /// A sample for each camera or output.
  template <typename Part, typename Number>
  void add_each(const char* kind, const std::vector<Part>& parts, Number Part::*field) {
    for (const Part& part : parts) add(label(kind, part.name), static_cast<double>(part.*field));
  }

  [[nodiscard]] std::string text() const { return text_.str(); }

 private:
  std::ostringstream text_;
  std::string name_;
};

void add_machine(Exposition& page, const MachineStatus& machine) {
  page.begin("temperature_celsius", "gauge", "Of each thermal zone.");
  for (const auto& [zone, degrees] : machine.temperatures_c) page.add(label("zone", zone), degrees);
  page.begin("disk_free_bytes", "gauge", "Where recordings go.");
  if (machine.free_disk_bytes) page.add("", static_cast<double>(*machine.free_disk_bytes));
}

void add_cameras(Exposition& page, const std::vector<CameraStatus>& cameras) {
  page.begin("camera_up", "gauge", "Whether the camera streams.");
  for (const CameraStatus& camera : cameras) {
    page.add(label("camera", camera.name) + ',' + label("backend", camera.backend),
             camera.state == CameraState::kStreaming ? 1 : 0);
  }
  page.begin("camera_fps", "gauge", "Results a second, over the last two seconds.");
  page.add_each("camera", cameras, &CameraStatus::fps);
  page.begin("camera_frames_total", "counter", "Frames in: results and drops.");
  page.add_each("camera", cameras, &CameraStatus::frames_in);
  page.begin("camera_results_total", "counter", "Frames that were searched and published.");
  page.add_each("camera", cameras, &CameraStatus::results);
  page.begin("camera_outages_total", "counter", "How often the camera went down.");
  page.add_each("camera", cameras, &CameraStatus::outages);
  page.begin("camera_drops_total", "counter", "Frames that gave no result.");
  for (const CameraStatus& camera : cameras) {
    for (const auto& [cause, count] : camera.drops.by_name()) {
      page.add(label("camera", camera.name) + ',' + label("cause", cause),
               static_cast<double>(count));
    }
  }
  page.begin("camera_latency_seconds", "gauge", "From capture to publish, of the latest results.");
  for (const CameraStatus& camera : cameras) {
    if (!camera.latency_ms) continue;
    const auto [p50, p90, p99, max] = *camera.latency_ms;
    for (const auto& [percentile, time_ms] :
         {std::pair{"50", p50}, {"90", p90}, {"99", p99}, {"100", max}}) {
      page.add(label("camera", camera.name) + ',' + label("percentile", percentile), time_ms / 1e3);
    }
  }
}

void add_outputs(Exposition& page, const std::vector<OutputStatus>& outputs) {
  page.begin("output_up", "gauge", "Whether the output works.");
  for (const OutputStatus& output : outputs) {
    page.add(label("output", output.name), output.problem.empty() ? 1 : 0);
  }
  page.begin("output_written_total", "counter", "Frames that the output wrote.");
  page.add_each("output", outputs, &OutputStatus::written);
  page.begin("output_dropped_total", "counter", "Frames that the output lost.");
  page.add_each("output", outputs, &OutputStatus::dropped);
  page.begin("output_malformed_total", "counter", "Messages from peers that were dropped.");
  page.add_each("output", outputs, &OutputStatus::malformed);
  page.begin("output_overtaken_total", "counter", "Robot poses that went out after a later one.");
  page.add_each("output", outputs, &OutputStatus::overtaken);
  page.begin("output_peers_lost_total", "counter", "Peers of ROS 2 or MAVLink that have gone.");
  page.add_each("output", outputs, &OutputStatus::peers_lost);
}

void add_setup(Exposition& page, const SetupStatus& setup) {
  page.begin("doubts", "gauge", "How many doubts about the set-up stand.");
  page.add("", static_cast<double>(setup.doubts.size()));
  page.begin("doubt", "gauge", "A doubt that stands.");
  for (const Doubt& doubt : setup.doubts)
    page.add(
        label("cause", std::string(cause_name(doubt.cause))) + ',' + label("camera", doubt.camera),
        1);
}

}  // namespace

std::string to_prometheus(const ServiceStatus& status) {
  Exposition page;
  page.begin("build_info", "gauge", "The version of tagd.");
  page.add(label("version", status.version), 1);
  page.begin("uptime_seconds", "gauge", "Time since the daemon started.");
  page.add("", status.uptime_s);
  page.begin("healthy", "gauge", "Whether /healthz answers 200.");
  page.add("", is_healthy(status) ? 1 : 0);
  page.begin("gpu_waiting", "gauge", "Whether a GPU is there, but cannot be used yet.");
  page.add("", status.gpu_problem.empty() ? 0 : 1);
  add_machine(page, status.machine);
  page.begin("recording_minutes_left", "gauge", "Until the recorder has to delete a match.");
  if (const std::optional<double> minutes = minutes_left(status)) page.add("", *minutes);
  add_cameras(page, status.cameras);
  add_outputs(page, status.outputs);
  add_setup(page, status.setup);
  return page.text();
}

}  // namespace tagd
