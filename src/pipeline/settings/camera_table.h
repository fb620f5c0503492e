#pragma once

#include "base/settings/setting_values.h"
#include "tagd/frame.h"
#include "tagd/pose.h"

namespace tagd {

enum class Pace : std::uint8_t {
  kRecorded,  ///< No frame enters before its time.
  kFast,      ///< As fast as the slowest stage.
};

/// Takes x_m, y_m, z_m, roll_deg, pitch_deg and yaw_deg as keys, or from a flag as a list.
ValueType<Pose> a_mount();

/// Takes metres and degrees.
ValueType<PoseSigma> a_pose_sigma();

/// For every camera. Each kind of source brings more.
struct CameraTable : SettingTable {
  Setting<std::string> name =
      row("name", a_text("any text"), otherwise("the source"), Restart::kCamera,
          "The camera's name in the results. As a flag, it picks one of a file's cameras.");
  Setting<std::string> source =
      row("source",
          a_text("/dev/..., argus:NUMBER, gst:PIPELINE, ros2:/TOPIC, a file, a folder, or sim"),
          otherwise("sim, without a settings file"), Restart::kCamera,
          "Where the frames come from. sim is a simulated camera among tags.");
  Setting<std::filesystem::path> calibration = row(
      "calibration", a_path("a file from OpenCV, ROS, Kalibr, PhotonVision, CalibDB or mrcal"),
      kUnset, Restart::kCamera, "The camera's calibration. With a tag size, each tag gets a pose.");
  Setting<std::string> calibration_camera =
      row("calibration_camera", a_text("a name such as cam1"), kUnset, Restart::kCamera,
          "Which camera of a Kalibr chain to use.");
  Setting<Pose> mount = row(
      "mount", a_mount(), kUnset, Restart::kNothing,
      "Where the camera is on the robot, with x forward, y left and z up. It gives robot_pose.");
  Setting<PoseSigma> mount_sigma =
      row("mount_sigma", a_pose_sigma(), otherwise("mount_sigma_m and mount_sigma_deg"),
          Restart::kNothing, "How far this camera may be from its mount.");
  Setting<double> time_offset_ms =
      row("time_offset_ms", a_number(-1000, 1000), otherwise("0, or for a recording its own"),
          Restart::kNothing,
          "Is added to each capture time, in place of what a recording was made with.");
};

inline constexpr double kMinExposureMs = 0.1;

/// A slip of the hand on the dashboard must not bring a camera down to a frame a second.
inline constexpr double kMaxOverriddenExposureMs = 100;

/// For the kinds of source that set a camera's mode and controls.
struct SensorTable : SettingTable {
  Setting<std::int64_t> width =
      row("width", an_integer(kMinFrameSidePx, kMaxFrameSidePx),
          otherwise("what the camera is set to"), Restart::kCamera, "The frame's width in pixels.");
  Setting<std::int64_t> height = row("height", an_integer(kMinFrameSidePx, kMaxFrameSidePx),
                                     otherwise("what the camera is set to"), Restart::kCamera,
                                     "The frame's height in pixels.");
  Setting<double> fps =
      row("fps", a_number(0.1, 2000), otherwise("the most that the camera offers"),
          Restart::kCamera, "Frames a second.");
  Setting<double> exposure_ms =
      row("exposure_ms", a_number(kMinExposureMs, 1000), otherwise("what the camera is set to"),
          Restart::kNothing, "A fixed exposure time.",
          a_number(kMinExposureMs, kMaxOverriddenExposureMs));
  Setting<std::int64_t> gain = row(
      "gain", an_integer(0, 1'000'000'000), otherwise("what the camera is set to"),
      Restart::kNothing, "A fixed gain, in the camera's own units.", an_integer(0, 1'000'000'000));
};

/// Checks that the rows of that table fit together. Throws SettingsError.
void check_sensor_settings(const SettingValues& camera);

inline constexpr std::int64_t kUsualHungAfterMs = 500;

/// For a live camera.
struct LiveTable : SettingTable {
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
extern const SensorTable kSensor;
extern const LiveTable kLiveCamera;
extern const ReplayTable kReplay;

}  // namespace tagd
