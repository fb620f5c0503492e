#include "pipeline/settings/camera_table.h"

#include <algorithm>
#include <array>

namespace tagd {
namespace {

Pose read_mount(const RawValue& value) {
  const Names keys = {"x_m", "y_m", "z_m", "roll_deg", "pitch_deg", "yaw_deg"};
  std::array<double, 6> numbers = {};
  const auto take = [&](std::size_t i, const RawValue& part) {
    numbers.at(i) = i < 3 ? part.number(-10, 10) : part.number(-360, 360);
  };
  if (value.origin() == Origin::kFlag) {
    const std::vector<RawValue> parts = value.items();
    if (parts.size() != numbers.size()) value.fail("it takes six numbers: X,Y,Z,ROLL,PITCH,YAW");
    for (std::size_t i = 0; i < parts.size(); ++i) take(i, parts[i]);
  } else {
    for (const auto& [key, part] : value.entries(keys)) {
      take(std::ranges::find(keys, key) - keys.begin(), part);
    }
  }
  const auto [x, y, z, roll, pitch, yaw] = numbers;
  return pose_from_angles({x, y, z}, roll, pitch, yaw);
}

}  // namespace

ValueType<Pose> a_mount() {
  return {
      "the keys x_m, y_m, z_m, roll_deg, pitch_deg and yaw_deg; as a flag, X,Y,Z,ROLL,PITCH,YAW",
      read_mount};
}

ValueType<PoseSigma> a_pose_sigma() {
  return {"METRES,DEGREES", [](const RawValue& list) {
            const std::vector<RawValue> parts = list.items();
            if (parts.size() != 2) list.fail("it takes two numbers: METRES,DEGREES");
            return PoseSigma{parts[0].number(0, 1), parts[1].number(0, 20)};
          }};
}

void check_sensor_settings(const SettingValues& camera) {
  if (camera.has(kSensor.width) == camera.has(kSensor.height)) return;
  camera.has(kSensor.width) ? camera.fail(kSensor.width, "give height too")
                            : camera.fail(kSensor.height, "give width too");
}

const CameraTable kCamera{SettingTable("cameras")};
const SensorTable kSensor{SettingTable("cameras")};
const LiveTable kLiveCamera{SettingTable("cameras")};
const ReplayTable kReplay{SettingTable("cameras")};

}  // namespace tagd
