#include "service/settings/load_cameras.h"

#include <algorithm>

#include "base/secrets.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/source.h"
#include "service/settings/all_rows.h"

namespace tagd {
namespace {

std::string kinds_with(const SettingRow& row) {
  std::string text;
  for (const SourceKind& kind : source_kinds()) {
    if (std::ranges::count(kind.rows, &row) > 0)
      text.append(text.empty() ? "" : " or ").append(kind.description);
  }
  return text;
}

/// A key that would do nothing is a mistake, unless a flag has replaced the file's source.
void refuse_idle_keys(const CameraSettings& camera) {
  const SettingValues& values = camera.values;
  const auto refuse = [&](const Rows& idle, const std::string& cause) {
    for (const SettingRow* row : idle) {
      const bool is_meant =
          values.origin(*row) == Origin::kFlag || values.origin(kCamera.source) == Origin::kFile;
      if (values.has(*row) && is_meant) values.fail(*row, cause);
    }
  };
  for (const SourceKind& kind : source_kinds()) {
    for (const SettingRow* row : kind.rows) {
      if (std::ranges::count(camera.kind->rows, row) > 0) continue;
      refuse({row}, "it applies only to " + kinds_with(*row));
    }
  }
  if (camera.is_live()) {
    refuse(kReplay.rows, "it does not apply to a live camera");
  } else {
    refuse(kLiveCamera.rows, "it applies only to a live camera");
  }
}

/// A name is shown to anyone, and the address of a stream may hold a password.
std::string name_of(const SettingValues& camera) {
  return camera.find(kCamera.name).value_or(without_secrets(camera[kCamera.source]));
}

SettingValues read_values(const RawValue& entry, const Flags& flags) {
  SettingValues values;
  values.read_section(entry, camera_rows(), flags, {kDetector.section});
  if (!values.has(kCamera.source)) entry.fail("a camera needs a source");
  return values;
}

CameraSettings read_camera(const RawValue& entry, const RawValue& detector, const Flags& flags) {
  SettingValues values = read_values(entry, flags);
  values.read_section(detector, kDetector.rows, flags);
  values.read_section(entry[kDetector.section], kDetector.rows, flags);
  check_detector_options(values);

  const std::string& source = values[kCamera.source];
  CameraSettings camera = {.name = name_of(values),
                           .kind = kind_of_name(source),
                           .calibration = calibration_of(values),
                           .values = values};
  if (camera.kind == nullptr) {
    if (source.find("://") != std::string::npos) {
      values.fail(kCamera.source,
                  "a network stream needs a pipeline, such as 'gst:uridecodebin uri=ADDRESS ! "
                  "videoconvert'");
    }
    const bool is_flag = values.origin(kCamera.source) == Origin::kFlag;
    camera.files = {is_flag ? std::filesystem::path(source) : entry[kCamera.source.key].path()};
    camera.kind = &kind_of_path(camera.files.front());
  }
  refuse_idle_keys(camera);
  return camera;
}

/// Among several cameras, --name picks one, where otherwise it renames.
std::vector<RawValue> chosen_entries(const RawValue& list, const Flags& flags) {
  std::vector<RawValue> entries = list.items();
  if (entries.size() > kMaxCameras)
    list.fail("list at most " + std::to_string(kMaxCameras) + " cameras");
  if (entries.size() <= 1 || !flags.contains("name")) return entries;
  std::vector<std::string> names;
  for (const RawValue& entry : entries) names.push_back(name_of(read_values(entry, {})));
  return {entries[RawValue(Origin::kFlag, "--name", flags.at("name"))
                      .one_of({names.begin(), names.end()})]};
}

}  // namespace

std::vector<CameraSettings> read_cameras(const RawValue& list, const RawValue& detector,
                                         const Flags& flags) {
  std::vector<CameraSettings> cameras;
  for (const RawValue& entry : chosen_entries(list, flags)) {
    CameraSettings camera = read_camera(entry, detector, flags);
    if (std::ranges::count(cameras, camera.name, &CameraSettings::name) > 0) {
      entry.fail("two cameras are named '" + camera.name + "'");
    }
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

std::optional<Calibration> calibration_of(const SettingValues& camera) try {
  if (camera.has(kCamera.calibration)) {
    return read_calibration(camera[kCamera.calibration], camera[kCamera.calibration_camera]);
  }
  if (camera.has(kCamera.calibration_camera))
    camera.fail(kCamera.calibration_camera, "it needs a calibration");
  return std::nullopt;
} catch (const InputError& error) {
  camera.fail(kCamera.calibration, error.what());
}

}  // namespace tagd
