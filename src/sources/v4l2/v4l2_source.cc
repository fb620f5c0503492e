#include <algorithm>
#include <map>

#include "pipeline/settings/camera_table.h"
#include "sources/v4l2/v4l2_camera.h"
#include "sources/v4l2/v4l2_modes.h"

namespace tagd {
namespace {

bool is_device(const std::string& source) {
  return source.starts_with("/dev/") && !source.starts_with("/dev/shm/");
}

std::unique_ptr<Source> open_device(const SourceRequest& request) {
  return open_v4l2_camera(open_video_device(request.place), v4l2_request(request.camera.values),
                          request.pool);
}

void check_lens_suits(const CameraSettings& camera) try {
  if (!camera.calibration || !camera.values.has(kSensor.width)) return;
  lens_for_frame(camera.calibration->lens, static_cast<int>(camera.values[kSensor.width]),
                 static_cast<int>(camera.values[kSensor.height]));
} catch (const InputError& error) {
  camera.values.fail(kCamera.calibration, error.what());
}

void complete(Settings& settings) {
  std::map<std::string, std::string> users;
  for (CameraSettings& camera : settings.cameras) {
    const std::string source = camera.values[kCamera.source];
    if (!is_device(source)) continue;
    check_sensor_settings(camera.values);
    check_lens_suits(camera);
    if (users.emplace(source, camera.name).second) continue;
    camera.values.fail(kCamera.source,
                       "'" + users[source] + "' and '" + camera.name + "' would share one device");
  }
}

}  // namespace

ValueType<std::string> a_video_format() {
  Names names;
  for (const VideoFormat& format : kVideoFormats) names.push_back(format.name);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return {list_of_choices(names),
          [names](const RawValue& value) { return std::string(names[value.one_of(names)]); },
          {names}};
}

ValueType<ControlValues> some_controls() {
  return {"lines of 'name: number'", [](const RawValue& map) {
            ControlValues controls;
            for (const auto& [name, value] : map.entries()) {
              controls.emplace_back(name, value.integer(INT64_MIN, INT64_MAX));
            }
            return controls;
          }};
}

const V4l2Table kV4l2{SettingTable("cameras")};

V4l2Request v4l2_request(const SettingValues& camera) {
  // The controls are set last, and would win over the dashboard.
  ControlValues controls = camera[kV4l2.controls];
  const auto give_way_to = [&](const SettingRow& row, const Names& rivals) {
    if (camera.origin(row) != Origin::kOverride) return;
    std::erase_if(controls, [&](const auto& one) { return std::ranges::count(rivals, one.first); });
  };
  give_way_to(kSensor.exposure_ms, {"auto_exposure", "exposure_auto", "exposure_time_absolute",
                                    "exposure_absolute", "exposure"});
  give_way_to(kSensor.gain, {"gain", "gain_automatic"});
  return {.format = camera[kV4l2.format],
          .width = camera[kSensor.width],
          .height = camera[kSensor.height],
          .fps = camera[kSensor.fps],
          .exposure_ms = camera.find(kSensor.exposure_ms),
          .gain = camera.find(kSensor.gain),
          .controls = controls,
          .is_monochrome = camera[kV4l2.monochrome]};
}

SourceKind v4l2_source() {
  return {.description = "a camera under /dev",
          .nature = SourceNature::kLive,
          .claims = is_device,
          .open = open_device,
          .rows = joined({kSensor.rows, kV4l2.rows}),
          .complete = complete};
}

}  // namespace tagd
