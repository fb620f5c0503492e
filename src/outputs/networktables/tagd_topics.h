#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "formats/result/frame_report.h"
#include "formats/wpilib/wpilib.h"
#include "outputs/networktables/nt_session.h"
#include "pipeline/status/status.h"

// tagd's own topics, for one connection. docs/guides/networktables.md describes each.

namespace tagd {

/// Keeps a frame's message well under the 2 MiB that ntcore takes.
inline constexpr std::size_t kMaxPublishedTags = 1024;

/// In metres or radians: a measurement with it changes no estimate.
inline constexpr double kUselessStdDev = 1e6;

/// Of x, y and yaw, for WPILib's pose estimators.
std::array<double, 3> std_devs_of(const RobotPose& pose);

/// x, y and yaw, and then those three.
std::array<double, 6> measurement_of(const RobotPose& pose);

/// A frame's tags, as the topics under its camera have them.
struct TagStructs {
  std::vector<std::int64_t> ids;
  ByteWriter corners;
  ByteWriter in_camera;
  ByteWriter in_layout;
};

TagStructs tag_structs_of(const FrameReport& report);

class CameraTopics {
 public:
  CameraTopics(NtSession& session, const std::string& table, const std::string& camera);

  void publish(const FrameReport& report, std::int64_t capture_us);
  void publish_health(const CameraStatus& camera, std::int64_t now_us);

 private:
  std::string folder_;
  NtTopic tag_ids_;
  NtTopic tag_corners_;
  NtTopic tag_poses_;
  NtTopic tags_in_layout_;
  NtTopic pose_;
  NtTopic measurement_;
  NtTopic measurement_tags_;
  NtTopic streaming_;
  NtTopic problem_;
  NtTopic fps_;
  NtTopic latency_ms_;
};

class RobotTopics {
 public:
  RobotTopics(NtSession& session, const std::string& table);

  void publish(const RobotPose& pose, std::int64_t capture_us);

 private:
  NtTopic pose_;
  NtTopic pose2d_;
  NtTopic std_devs_;
  NtTopic measurement_;
  NtTopic tag_ids_;
  NtTopic ambiguous_;
  NtTopic measurement_tags_;
  NtTopic without_heading_;
};

/// A group of WPILib's alerts, which drivers' dashboards show.
class AlertTopics {
 public:
  AlertTopics(NtSession& session, const std::string& table);

  void publish(const SetupStatus& setup, std::int64_t now_us);

 private:
  NtTopic type_;
  NtTopic errors_;
  NtTopic warnings_;
  NtTopic infos_;
  std::optional<std::vector<std::string>> published_;
};

}  // namespace tagd
