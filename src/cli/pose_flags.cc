#include "cli/pose_flags.h"

#include <gflags/gflags.h>

#include <cmath>
#include <sstream>

#include "cli/flags.h"
#include "pose/checks.h"
#include "pose/document.h"

DEFINE_string(calibration, "",
              "The camera's calibration, from OpenCV, ROS, Kalibr, PhotonVision or mrcal. With a "
              "tag size, each tag gets a pose.");
DEFINE_string(calibration_camera, "", "Which camera of a Kalibr chain, such as cam1.");
DEFINE_string(tag_size, "",
              "Metres along a tag's side, between its corners. Some tags may differ, as in "
              "0.1651,tag16h5=0.1524,7=0.05.");
DEFINE_string(layout, "",
              "Where the tags are, as WPILib's JSON or Limelight's .fmap. It gives camera_pose.");
DEFINE_string(exclude_tags, "", "Ids, with commas between them, to leave out of the layout.");
DEFINE_string(mount, "",
              "The camera on the robot, as X,Y,Z,ROLL,PITCH,YAW in metres and degrees, with x "
              "forward, y left and z up. It gives robot_pose.");
DEFINE_bool(on_floor, false, "The robot stays level on the floor.");
DEFINE_double(
    lens_sigma_percent, 0,
    "How far the calibration's focal length, centre and distortion may be off. Default: 1.");
DEFINE_double(lens_sigma_px, 0, "What the lens model leaves at each corner. Default: 0.05.");
DEFINE_double(layout_sigma_m, 0, "How far a tag may be from its place. Default: 0.015.");
DEFINE_double(layout_sigma_deg, 0, "How far a tag may be turned from its place. Default: 1.");
DEFINE_double(mount_sigma_m, 0, "How far a camera may be from its mount. Default: 0.005.");
DEFINE_double(mount_sigma_deg, 0, "How far a camera may be turned from its mount. Default: 0.5.");

namespace tagd {
namespace {

/// Calls `apply` if the flag was given, and names the flag in its errors.
template <typename Apply>
void if_given(const char* flag, Apply apply) {
  try {
    if (is_flag_set(flag)) apply();
  } catch (const InputError& error) {
    throw UsageError(std::string("--").append(flag) + ": " + error.what());
  }
}

std::vector<double> numbers_in(const std::string& list) {
  std::vector<double> numbers;
  std::istringstream items(list);
  for (std::string item; std::getline(items, item, ',');) {
    const std::optional<double> number = parse_number(item);
    if (!number) throw InputError("'" + item + "' is not a number");
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<int> ids_in(const std::string& list) {
  std::vector<int> ids;
  for (const double id : numbers_in(list)) {
    if (id < 0 || id > 1e9 || id != std::floor(id))
      throw InputError("ids are whole numbers from 0");
    ids.push_back(static_cast<int>(id));
  }
  return ids;
}

Pose mount_in(const std::string& list) {
  const std::vector<double> n = numbers_in(list);
  if (n.size() != 6) throw InputError("it takes six numbers: X,Y,Z,ROLL,PITCH,YAW");
  const Pose mount = pose_from_angles({n[0], n[1], n[2]}, n[3], n[4], n[5]);
  check_pose("the mount", mount);
  return mount;
}

}  // namespace

std::vector<std::string> with_pose_flags(std::vector<std::string> own_flags) {
  own_flags.insert(own_flags.end(),
                   {"calibration", "calibration_camera", "tag_size", "layout", "exclude_tags",
                    "mount", "on_floor", "lens_sigma_percent", "lens_sigma_px", "layout_sigma_m",
                    "layout_sigma_deg", "mount_sigma_m", "mount_sigma_deg"});
  return own_flags;
}

PoseSettings pose_settings_from_flags(PoseSettings settings) {
  if_given("tag_size", [&] { settings.tag_sizes = parse_tag_sizes(FLAGS_tag_size); });
  if_given("layout", [&] { settings.layout = read_layout(FLAGS_layout); });
  if_given("exclude_tags", [&] { settings.excluded_ids = ids_in(FLAGS_exclude_tags); });
  const auto copy = [](const char* flag, auto value, auto& setting) {
    if (is_flag_set(flag)) setting = value;
  };
  copy("lens_sigma_percent", FLAGS_lens_sigma_percent, settings.uncertainty.lens_sigma_percent);
  copy("lens_sigma_px", FLAGS_lens_sigma_px, settings.uncertainty.lens_sigma_px);
  copy("layout_sigma_m", FLAGS_layout_sigma_m, settings.uncertainty.layout_sigma_m);
  copy("layout_sigma_deg", FLAGS_layout_sigma_deg, settings.uncertainty.layout_sigma_deg);
  copy("mount_sigma_m", FLAGS_mount_sigma_m, settings.robot.mount_sigma_m);
  copy("mount_sigma_deg", FLAGS_mount_sigma_deg, settings.robot.mount_sigma_deg);
  copy("on_floor", FLAGS_on_floor, settings.robot.on_floor);
  return settings;
}

CameraGeometry geometry_from_flags(CameraGeometry geometry) {
  if (is_flag_set("calibration_camera") && !is_flag_set("calibration")) {
    throw UsageError("--calibration_camera needs --calibration");
  }
  if_given("calibration", [&] {
    geometry.calibration = read_calibration(FLAGS_calibration, FLAGS_calibration_camera);
  });
  if_given("mount", [&] { geometry.mount = mount_in(FLAGS_mount); });
  return geometry;
}

}  // namespace tagd
