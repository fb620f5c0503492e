#include "service/dashboard/dashboard.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <fstream>

#include "base/document/json_writer.h"
#include "formats/calibration/calibration_writer.h"
#include "outputs/recording/recording_folder.h"
#include "service/dashboard/page.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view kRecordingPath = "/api/recordings/";

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json describe(const Dial& dial, double least, double most) {
  return {{"value", dial.value},
          {"least", std::max(dial.least, least)},
          {"most", std::min(dial.most, most)}};
}

Json describe(const std::string& camera, const Dials& dials) {
  Json json = {{"name", camera}};
  if (dials.exposure_ms) {
    json["exposure_ms"] = describe(*dials.exposure_ms, kMinExposureMs, kMaxOverriddenExposureMs);
  }
  if (dials.gain) json["gain"] = describe(*dials.gain, 0, dials.gain->most);
  return json;
}

HttpResponse list_recordings(const fs::path& folder) {
  Json list = Json::array();
  for (const auto& [name, bytes] : recordings_in(folder)) {
    list.push_back({{"name", name}, {"bytes", bytes}});
  }
  return json_response(dump(list));
}

HttpResponse download_recording(const fs::path& folder, const std::string& name) {
  const auto sizes = recordings_in(folder);
  if (!sizes.contains(name)) return refusal(404, "there is no such recording");
  const auto file = std::make_shared<std::ifstream>(folder / name, std::ios::binary);
  if (!*file) return refusal(500, "cannot read the recording");
  return {.content_type = "application/octet-stream",
          .headers = {{"Content-Disposition", "attachment; filename=" + name}},
          .file = file,
          .file_bytes = sizes.at(name)};
}

}  // namespace

void Dashboard::note_settings(const Settings& settings) {
  previewer_.note_settings(settings);
  Facts facts = {{}, recording_folder_of(settings), to_json(settings.poses.layout)};
  for (const CameraSettings& camera : settings.cameras) {
    if (is_adjustable(camera)) facts.adjustable_cameras.push_back(camera.name);
  }
  const std::lock_guard lock(mutex_);
  facts_ = std::move(facts);
}

std::vector<Route> Dashboard::routes(const Access& access) {
  using Request = const HttpRequest&;
  std::vector<Route> all = page_routes();
  const auto get = [&](std::string path, HttpHandler answer) {
    all.push_back({"GET", std::move(path), std::move(answer)});
  };
  get("/api/dashboard",
      [this, access](Request request) { return state(access.permission_to_change(request)); });
  get("/api/previews", [this](Request) { return &previewer_.channel(); });
  get("/api/layout", [this](Request) { return json_response(facts().layout_json); });
  get("/api/snapshot", [this](Request request) { return snapshot(request); });
  get("/api/recordings", [this](Request) { return list_recordings(facts().recording_folder); });
  get(std::string(kRecordingPath) + '*', [this](Request request) {
    return download_recording(facts().recording_folder, request.path.substr(kRecordingPath.size()));
  });
  get("/api/overrides", [this](Request) { return json_response(to_json(desk_.file().overrides)); });
  all.push_back(
      {"PATCH", "/api/overrides", [this](Request request) { return desk_.submit(request.body); }});
  return all;
}

Dashboard::Facts Dashboard::facts() const {
  const std::lock_guard lock(mutex_);
  return facts_;
}

HttpResponse Dashboard::state(Permission permission) const {
  constexpr std::array kPermissionNames = {"granted", "needs_token", "read_only"};
  const auto [adjustable_cameras, recording_folder, layout_json] = facts();
  const OverrideFile file = desk_.file();
  Json dials = Json::array();
  for (const std::string& camera : adjustable_cameras) {
    dials.push_back(describe(camera, tuner_.dials_of(camera)));
  }
  return json_response(
      dump({{"status", Json::parse(to_json(current_status_()))},
            {"permission", kPermissionNames.at(static_cast<std::size_t>(permission))},
            {"dials", std::move(dials)},
            {"overrides", Json::parse(to_json(file.overrides))},
            {"overrides_file", file.path.string()},
            {"overrides_problem", file.problem},
            {"record_folder", recording_folder.string()},
            {"layout_hash", std::to_string(std::hash<std::string>()(layout_json))}}));
}

HttpAnswer Dashboard::snapshot(const HttpRequest& request) {
  const auto name = request.query.find("camera");
  if (name == request.query.end()) return refusal(400, "give the camera as ?camera=NAME");
  for (const CameraStatus& camera : current_status_().cameras) {
    if (as_utf8(camera.name) != name->second) continue;
    if (camera.state == CameraState::kStreaming) return previewer_.snapshot(camera.name);
    return refusal(409, "the camera is " + std::string(state_name(camera.state)));
  }
  return refusal(404, "there is no such camera");
}

}  // namespace tagd
