#include "service/settings/overrides.h"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/document/json_writer.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int kVersion = 1;
constexpr double kMaxGain = 1e9;

const Json::object_t& members_of(const Json& value, const std::string& name) {
  if (!value.is_object()) throw InputError(name + " must be a JSON object");
  return value.get_ref<const Json::object_t&>();
}

bool is_between(const Json& value, double least, double most) {
  return value.is_number() && value.get<double>() >= least && value.get<double>() <= most;
}

template <typename Value>
void take(const Json& value, std::optional<Value>& target, bool is_valid, const char* rule) {
  if (!is_valid && !value.is_null()) throw InputError(std::string(rule) + ", or null");
  target = is_valid ? std::optional(value.get<Value>()) : std::nullopt;
}

void patch_camera(CameraOverrides& camera, const Json& patch) {
  for (const auto& [key, value] : members_of(patch, "a camera")) {
    if (key == "exposure_ms") {
      take(value, camera.exposure_ms, is_between(value, kMinExposureMs, kMaxOverriddenExposureMs),
           "exposure_ms must be a number from 0.1 to 100");
    } else if (key == "gain") {
      take(value, camera.gain, value.is_number_integer() && is_between(value, 0, kMaxGain),
           "gain must be a whole number from 0 to 1000000000");
    } else {
      throw InputError("a camera's exposure_ms and gain can be overridden, but not " + key);
    }
  }
}

void patch_record(Overrides& overrides, const Json& patch) {
  for (const auto& [key, value] : members_of(patch, "record")) {
    if (key != "enabled") throw InputError("record's enabled can be overridden, but not " + key);
    take(value, overrides.is_recording, value.is_boolean(), "enabled must be true or false");
  }
}

void drop_empty_cameras(Overrides& overrides) {
  std::erase_if(overrides.cameras,
                [](const auto& entry) { return entry.second == CameraOverrides(); });
}

}  // namespace

Overrides patched(Overrides overrides, std::string_view json) {
  const Json patch = Json::parse(json, nullptr, false);
  if (patch.is_discarded()) throw InputError("it is not valid JSON");
  // Before the other keys, which a newer file may spell in other ways.
  if (patch.contains("version") && !is_between(patch["version"], kVersion, kVersion)) {
    throw InputError("its version is not " + std::to_string(kVersion) +
                     ", the one that tagd reads");
  }
  for (const auto& [key, value] : members_of(patch, "it")) {
    if (key == "cameras") {
      for (const auto& [name, camera] : members_of(value, key)) {
        patch_camera(overrides.cameras[name], camera);
      }
    } else if (key == "record") {
      patch_record(overrides, value);
    } else if (key != "version") {
      throw InputError("cameras and record can be overridden, but not " + key);
    }
  }
  drop_empty_cameras(overrides);
  return overrides;
}

std::string to_json(const Overrides& overrides) {
  Json json = {{"version", kVersion}};
  for (const auto& [name, camera] : overrides.cameras) {
    if (camera.exposure_ms) json["cameras"][name]["exposure_ms"] = *camera.exposure_ms;
    if (camera.gain) json["cameras"][name]["gain"] = *camera.gain;
  }
  if (overrides.is_recording) json["record"]["enabled"] = *overrides.is_recording;
  return json.dump();
}

Overrides yield_to_flags(Overrides overrides, const Settings& settings) {
  for (const CameraSettings& camera : settings.cameras) {
    CameraOverrides& own = overrides.cameras[as_utf8(camera.name)];
    if (settings.flags.contains("exposure_ms")) own.exposure_ms.reset();
    if (settings.flags.contains("gain")) own.gain.reset();
  }
  // A replay that recorded itself could push the real recordings out.
  const bool replays_files = std::ranges::none_of(settings.cameras, &CameraSettings::is_endless);
  if (settings.flags.contains("record") || replays_files) overrides.is_recording.reset();
  drop_empty_cameras(overrides);
  return overrides;
}

void check_overrides(const Overrides& overrides, const Settings& settings) {
  for (const auto& entry : overrides.cameras) {
    const auto takes_it = [&](const CameraSettings& camera) {
      return as_utf8(camera.name) == entry.first && is_adjustable(camera);
    };
    if (std::ranges::none_of(settings.cameras, takes_it)) {
      throw InputError("no camera under /dev is named '" + entry.first + "'");
    }
  }
  if (overrides.is_recording == true && recording_folder_of(settings).empty()) {
    throw InputError("there is nowhere to record; give record a folder in the settings");
  }
}

bool is_adjustable(const CameraSettings& camera) {
  return camera.is_live() && !camera.request.source.starts_with(kGstPrefix);
}

fs::path recording_folder_of(const Settings& settings) {
  if (settings.record) return settings.record->folder;
  if (settings.state_folder.empty()) return {};
  const fs::path folder = settings.state_folder / "recordings";
  return settings.replays_from(folder) ? fs::path() : folder;
}

Settings overridden(Settings settings, const Overrides& overrides) {
  if (overrides == Overrides()) return settings;
  settings.documents.push_back({"overrides.json", "application/json", to_json(overrides)});
  const fs::path folder = recording_folder_of(settings);
  if (overrides.is_recording && !folder.empty()) {
    if (!settings.record) settings.record = {.folder = folder};
    settings.is_recording = *overrides.is_recording;
  }
  return settings;
}

CameraRequest overridden(CameraRequest request, const CameraOverrides& overrides) {
  // `controls` are set last, and would win.
  const auto drop_controls = [&](std::initializer_list<std::string_view> names) {
    std::erase_if(request.controls, [&](const auto& control) {
      return std::ranges::count(names, control.first) > 0;
    });
  };
  if (overrides.exposure_ms) {
    request.exposure_ms = overrides.exposure_ms;
    drop_controls(
        {"auto_exposure", "exposure_auto", "exposure_time_absolute", "exposure_absolute"});
  }
  if (overrides.gain) {
    request.gain = overrides.gain;
    drop_controls({"gain", "gain_automatic"});
  }
  return request;
}

}  // namespace tagd
