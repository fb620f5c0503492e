#pragma once

#include <map>
#include <string>

#include "tagd/error.h"

// The names within a recording. docs/reference/recording-format.md describes the format.

namespace tagd {

/// The metadata record that marks a recording as tagd's own.
inline constexpr const char* kRecordingMetadata = "tagd";
inline constexpr const char* kRecordingVersionKey = "format_version";
inline constexpr const char* kRecordingVersion = "1";

/// If a camera's name is not valid in a topic, its results come from another tagd, or the robot has
/// sent a mount or a layout. A reader of version 1 would not find its frames, would search their
/// blank pictures, or would give other poses.
inline constexpr const char* kRecordingVersion2 = "2";

/// Takes that metadata record. Throws InputError for a format from the future.
inline void check_recording_version(const std::map<std::string, std::string>& mark) {
  const auto version = mark.find(kRecordingVersionKey);
  if (version == mark.end() ||
      (version->second != kRecordingVersion && version->second != kRecordingVersion2)) {
    throw InputError("the recording is in a newer format than this tagd reads");
  }
}

/// In the metadata of such a camera's channels: the topic with its name as it is.
inline constexpr const char* kOriginalTopicKey = "original_topic";

/// The attachment with the layout in force, whether from the settings or from the robot.
inline constexpr const char* kLayoutAttachment = "layout.json";

/// After a camera's name, the attachment with its lens.
inline constexpr std::string_view kCalibrationEnding = ".calibration.yaml";

// Each follows a camera's name. Their messages come in this order, just before any image. The
// first release forgets a frame's inputs at any message that it does not know, so a new one goes
// ahead of the result.
inline constexpr const char* kRobotTopic = "/robot";
inline constexpr const char* kResultTopic = "/result";
inline constexpr const char* kPoseInputsTopic = "/pose_inputs";
inline constexpr const char* kPeerResultTopic = "/peer_result";

}  // namespace tagd
