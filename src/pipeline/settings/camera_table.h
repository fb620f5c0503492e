#pragma once

#include "base/settings/setting.h"
#include "tagd/pose.h"

namespace tagd {

enum class Pace : std::uint8_t {
  kRecorded,  ///< No frame enters before its time.
  kFast,      ///< As fast as the slowest stage.
};

/// Takes x_m, y_m, z_m, roll_deg, pitch_deg and yaw_deg as keys, or from a flag as a list.
ValueType<Pose> a_mount();

/// For every camera. Each kind of source brings more.
struct CameraTable : SettingTable {
  Setting<std::string> name =
      row("name", a_text("any text"), otherwise("the source"), Restart::kCamera,
          "The camera's name in the results. As a flag, it picks one of a file's cameras.");
  Setting<std::string> source =
      row("source", a_text("/dev/..., gst:PIPELINE, a file, a folder, or sim"),
          otherwise("sim, without a settings file"), Restart::kCamera,
          "Where the frames come from. sim is a simulated camera among tags.");
  Setting<std::filesystem::path> calibration =
      row("calibration", a_path("a file from OpenCV, ROS, Kalibr, PhotonVision or mrcal"), kUnset,
          Restart::kCamera, "The camera's calibration. With a tag size, each tag gets a pose.");
  Setting<std::string> calibration_camera =
      row("calibration_camera", a_text("a name such as cam1"), kUnset, Restart::kCamera,
          "Which camera of a Kalibr chain to use.");
  Setting<Pose> mount = row(
      "mount", a_mount(), kUnset, Restart::kNothing,
      "Where the camera is on the robot, with x forward, y left and z up. It gives robot_pose.");
};

inline constexpr std::int64_t kUsualHungAfterMs = 500;

/// For a live camera.
struct LiveTable : SettingTable {
  Setting<double> time_offset_ms = row("time_offset_ms", a_number(-1000, 1000), usually("0"),
                                       Restart::kNothing, "Is added to each capture time.");
  Setting<std::int64_t> hung_after_ms =
      row("hung_after_ms", an_integer(50, 60'000),
          otherwise("500, or three frame times or exposures if that is longer"), Restart::kNothing,
          "A camera that sends nothing for this long is reopened.");
  Setting<std::int64_t> frozen_after_ms =
      row("frozen_after_ms", an_integer(0, 60'000), usually("500"), Restart::kNothing,
          "A camera that repeats one picture for this long is reopened. 0 lets repeats through.");
};

/// For files and the simulator.
struct ReplayTable : SettingTable {
  Setting<Pace> pace =
      row("pace", one_of<Pace>({"recorded", "fast"}), usually("recorded"), Restart::kNothing,
          "Whether a file keeps its frame rate, or plays as fast as it can.");
  Setting<bool> loop = row("loop", a_switch(), usually("false"), Restart::kCamera,
                           "Starts a file again at its end.");
  Setting<std::string> topic =
      row("topic", a_text("a topic, or a camera's name"),
          otherwise("the camera's own frames, or else the first topic"), Restart::kCamera,
          "What to play from a recording. Without it or --config, detect plays every topic.");
};

extern const CameraTable kCamera;
extern const LiveTable kLiveCamera;
extern const ReplayTable kReplay;

}  // namespace tagd
