#include <algorithm>
#include <cmath>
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

void complete_camera(SettingValues& camera) {
  if (camera.has(kV4l2.width) != camera.has(kV4l2.height)) {
    camera.has(kV4l2.width) ? camera.fail(kV4l2.width, "give height too")
                            : camera.fail(kV4l2.height, "give width too");
  }
  // A slow camera is not a hung one.
  const double slowest_ms =
      std::max(camera.has(kV4l2.fps) ? 1000 / camera[kV4l2.fps] : 0, camera[kV4l2.exposure_ms]);
  camera.imply(kLiveCamera.hung_after_ms, std::max(kUsualHungAfterMs, std::lround(3 * slowest_ms)));
}

void check_lens_suits(const CameraSettings& camera) try {
  if (!camera.calibration || !camera.values.has(kV4l2.width)) return;
  lens_for_frame(camera.calibration->lens, static_cast<int>(camera.values[kV4l2.width]),
                 static_cast<int>(camera.values[kV4l2.height]));
} catch (const InputError& error) {
  camera.values.fail(kCamera.calibration, error.what());
}

void complete(Settings& settings) {
  std::map<std::string, std::string> users;
  for (CameraSettings& camera : settings.cameras) {
    const std::string source = camera.values[kCamera.source];
    if (!is_device(source)) continue;
    complete_camera(camera.values);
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
          [names](const RawValue& value) { return std::string(names[value.one_of(names)]); }};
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
  give_way_to(kV4l2.exposure_ms,
              {"auto_exposure", "exposure_auto", "exposure_time_absolute", "exposure_absolute"});
  give_way_to(kV4l2.gain, {"gain", "gain_automatic"});
  return {.format = camera[kV4l2.format],
          .width = camera[kV4l2.width],
          .height = camera[kV4l2.height],
          .fps = camera[kV4l2.fps],
          .exposure_ms = camera.find(kV4l2.exposure_ms),
          .gain = camera.find(kV4l2.gain),
          .controls = controls};
}

SourceKind v4l2_source() {
  return {.description = "a camera under /dev",
          .nature = SourceNature::kLive,
          .claims = is_device,
          .open = open_device,
          .rows = kV4l2.rows,
          .complete = complete};
}

}  // namespace tagd
