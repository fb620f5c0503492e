#include "cli/pose_flags.h"

#include <gflags/gflags.h>

// The settings reader parses and checks these, as it does the keys of the same names.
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
DEFINE_string(
    lens_sigma_percent, "",
    "How far the calibration's focal length, centre and distortion may be off. Default: 1.");
DEFINE_string(lens_sigma_px, "", "What the lens model leaves at each corner. Default: 0.05.");
DEFINE_string(layout_sigma_m, "", "How far a tag may be from its place. Default: 0.015.");
DEFINE_string(layout_sigma_deg, "", "How far a tag may be turned from its place. Default: 1.");
DEFINE_string(mount_sigma_m, "", "How far a camera may be from its mount. Default: 0.005.");
DEFINE_string(mount_sigma_deg, "", "How far a camera may be turned from its mount. Default: 0.5.");

namespace tagd {

std::vector<std::string> with_pose_flags(std::vector<std::string> own_flags) {
  own_flags.insert(own_flags.end(),
                   {"calibration", "calibration_camera", "tag_size", "layout", "exclude_tags",
                    "mount", "on_floor", "lens_sigma_percent", "lens_sigma_px", "layout_sigma_m",
                    "layout_sigma_deg", "mount_sigma_m", "mount_sigma_deg"});
  return own_flags;
}

}  // namespace tagd
