#include "service/dashboard/dashboard.h"

#include <algorithm>
#include <array>

#include "outputs/recording/record_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/source.h"
#include "service/dashboard/page.h"
#include "service/dashboard/readiness.h"

namespace tagd {
namespace {

void add_ranges(JsonWriter& json, const CameraStatus& camera) {
  constexpr int kDecimals = 4;
  json.open('{').key("name").text(camera.name);
  for (const auto& [key, range] : camera.facts.ranges) {
    json.key(key).open('{').key("least").with_decimals(range.least, kDecimals);
    json.key("most").with_decimals(range.most, kDecimals);
    json.key("value").with_decimals(range.value, kDecimals).close('}');
  }
  json.close('}');
}

bool is_adjustable(const Settings& settings, const std::string& name) {
  const auto can_be_overridden = [](const SettingRow* row) { return !row->override_range.empty(); };
  const auto camera = std::ranges::find(settings.cameras, name, &CameraSettings::name);
  return camera != settings.cameras.end() &&
         std::ranges::any_of(camera->kind->rows, can_be_overridden);
}

}  // namespace

std::vector<Route> Dashboard::routes(const Access& access) {
  using Request = const HttpRequest&;
  std::vector<Route> all = page_routes();
  const auto get = [&](std::string path, HttpHandler answer) {
    all.push_back({"GET", std::move(path), std::move(answer)});
  };
  get("/api/dashboard",
      [this, access](Request request) { return state(access.permission_to_change(request)); });
  get("/api/readiness", [this](Request) {
    const ServiceStatus status = current_status_();
    return json_response(to_json(check_readiness(*settings_.lock(), status)));
  });
  get("/api/previews", [this](Request) { return &previewer_.channel(); });
  get("/api/layout", [this](Request) { return json_response(layout_json(current_status_())); });
  get("/api/snapshot", [this](Request request) { return snapshot(request); });
  get("/api/stream", [this](Request request) { return stream(request); });
  get("/api/overrides",
      [this](Request) { return json_response(to_json(overrides_.file().overrides)); });
  all.push_back({"PATCH", "/api/overrides",
                 [this](Request request) { return overrides_.submit(request.body); }});
  return all;
}

HttpResponse Dashboard::state(Permission permission) const {
  constexpr std::array kPermissionNames = {"granted", "needs_token", "read_only"};
  const ServiceStatus status = current_status_();
  const OverrideFile file = overrides_.file();
  JsonWriter json;
  json.open('{').key("status").raw(to_json(status));
  json.key("permission").text(kPermissionNames.at(static_cast<std::size_t>(permission)));
  json.key("dials").open('[');
  for (const CameraStatus& camera : status.cameras) {
    if (is_adjustable(*settings_.lock(), camera.name)) add_ranges(json, camera);
  }
  json.close(']').key("overrides").raw(to_json(file.overrides));
  json.key("overrides_file").text(file.path.string());
  json.key("overrides_problem").text(file.problem);
  json.key("record_folder").text(settings_.lock()->values[kRecord.folder].string());
  json.key("layout_hash").text(std::to_string(std::hash<std::string>()(layout_json(status))));
  return json_response(json.close('}').take());
}

std::string Dashboard::layout_json(const ServiceStatus& status) const {
  if (status.setup.robot_layout) return to_json(*status.setup.robot_layout);
  return to_json(settings_.lock()->poses[kPoses.layout]);
}

HttpAnswer Dashboard::for_camera(
    const HttpRequest& request,
    const std::function<HttpAnswer(const CameraStatus&)>& answer) const {
  const auto name = request.query.find("camera");
  if (name == request.query.end()) return refusal(400, "give the camera as ?camera=NAME");
  for (const CameraStatus& camera : current_status_().cameras) {
    if (as_utf8(camera.name) == name->second) return answer(camera);
  }
  return refusal(404, "there is no such camera");
}

HttpAnswer Dashboard::snapshot(const HttpRequest& request) {
  return for_camera(request, [this](const CameraStatus& camera) -> HttpAnswer {
    if (camera.state == CameraState::kStreaming) return previewer_.snapshot(camera.name);
    return refusal(409, "the camera is " + std::string(state_name(camera.state)));
  });
}

HttpAnswer Dashboard::stream(const HttpRequest& request) {
  return for_camera(request, [&](const CameraStatus& camera) {
    return previewer_.streams().open(camera.name, request);
  });
}

}  // namespace tagd
