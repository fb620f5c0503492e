#include "cli/settings_flags.h"

#include <gflags/gflags.h>

#include "cli/detector_flags.h"
#include "cli/flags.h"
#include "cli/pose_flags.h"
#include "service/settings/override_file.h"

// The settings reader parses and checks these, as it does the keys of the same names.
DEFINE_string(config, "", "A YAML file of settings. The other flags override it.");
DEFINE_string(source, "",
              "A camera under /dev, gst:PIPELINE, a recording, a video, an image, a folder, or sim "
              "(default): a simulated camera among tags.");
DEFINE_string(name, "",
              "The camera's name in the results; by default the source as given. Among several "
              "cameras in the file, it picks one.");
DEFINE_string(format, "",
              "grey, mjpeg, yuyv, uyvy, nv12, y10, y12 or y16. Default: the first that fits.");
DEFINE_string(width, "", "In pixels. Default: what the camera is set to.");
DEFINE_string(height, "", "In pixels.");
DEFINE_string(fps, "", "Frames a second. Default: the most that the camera offers.");
DEFINE_string(exposure_ms, "", "A fixed exposure time. Default: what the camera is set to.");
DEFINE_string(gain, "", "In the camera's own units.");
DEFINE_string(topic, "", "The camera or the topic to play from a recording. Default: the first.");
DEFINE_string(pace, "", "recorded (default) keeps a file's frame rate; fast does not wait.");
DEFINE_bool(loop, false, "Start a file again at its end.");
DEFINE_string(networktables, "",
              "Publish to a robot, by its team's number or as HOST[:PORT]; or off.");
DEFINE_string(
    photonlib, "",
    "The messages that the robot's PhotonLib expects: 2026 (default; also for 2025), 2027 or off.");
DEFINE_string(udp, "", "Send each result to HOST:PORT, or off.");
DEFINE_string(
    jsonl, "",
    "The file for the results, which is emptied first; - for standard output, which is "
    "the default without --config, unless an endless source would flood a terminal; or off.");
DEFINE_string(record, "", "A folder for recordings of the frames and their results, or off.");
DEFINE_string(listen, "",
              "HOST:PORT for the dashboard and the status, or off. Default: 127.0.0.1:5800.");
DEFINE_string(token_file, "", "A file with the secret that changes from the dashboard then need.");
DEFINE_string(state_folder, "",
              "Where changes from the dashboard are kept. Default: systemd's STATE_DIRECTORY, or "
              "else ~/.local/state/tagd.");

namespace tagd {

std::vector<std::string> settings_flags() {
  return with_common_flags(with_pose_flags(
      {"config",      "source", "name",   "format", "width",      "height",        "fps",
       "exposure_ms", "gain",   "topic",  "pace",   "loop",       "networktables", "photonlib",
       "udp",         "jsonl",  "record", "listen", "token_file", "state_folder"}));
}

Flags given_flags(const std::vector<std::string>& names) {
  Flags flags;
  for (const std::string& name : names) {
    if (is_flag_set(name.c_str())) gflags::GetCommandLineOption(name.c_str(), &flags[name]);
  }
  return flags;
}

Settings settings_from_flags() {
  const auto lay_over = [](DetectorOptions& options) {
    options = detector_options_from_flags(options);
  };
  Settings settings = load_settings(FLAGS_config, given_flags(settings_flags()), lay_over);
  if (settings.state_folder.empty()) settings.state_folder = default_state_folder();
  for (CameraSettings& camera : settings.cameras) {
    try {
      check_detector_options(camera.detector);
    } catch (const InputError& error) {
      throw UsageError(error.what());
    }
  }
  return settings;
}

}  // namespace tagd
