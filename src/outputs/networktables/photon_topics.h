#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "outputs/networktables/networktables_table.h"
#include "outputs/networktables/nt_session.h"
#include "outputs/networktables/photon_targets.h"

// What PhotonLib reads, for one connection. docs/guides/photonlib.md says where it departs from
// PhotonVision.

namespace tagd {

/// The schemas of the packet, and the name of this program.
void publish_photon_preamble(NtSession& session, PhotonVersion version, std::int64_t now_us);

struct PhotonTimes {
  std::int64_t capture_us = 0;  ///< On the robot's clock.
  std::int64_t now_us = 0;
  std::chrono::nanoseconds since_pong = {};
};

class PhotonTopics {
 public:
  PhotonTopics(NtSession& session, const std::string& camera, const PhotonOptions& options,
               std::int64_t now_us);

  /// `sequence` rises with each frame of a camera.
  void publish(const FrameReport& report, std::int64_t sequence, const PhotonTimes& times);
  void publish_fps(double fps, std::int64_t now_us) { fps_.set(now_us, fps); }

 private:
  void publish_summary(const PhotonTarget* best, const PhotonTimes& times);

  NtSession& session_;
  PhotonOptions options_;
  std::string folder_;
  std::optional<PhotonView> view_;

  NtTopic topic(const char* name, const char* type) { return {session_, folder_ + name, type}; }

  NtTopic packet_;
  NtTopic heartbeat_ = topic("heartbeat", "int");
  NtTopic intrinsics_ = topic("cameraIntrinsics", "double[]");
  NtTopic distortion_ = topic("cameraDistortion", "double[]");
  NtTopic pipeline_ = topic("pipelineIndexState", "int");
  NtTopic driver_mode_ = topic("driverMode", "boolean");
  NtTopic has_target_ = topic("hasTarget", "boolean");
  NtTopic latency_ms_ = topic("latencyMillis", "double");
  NtTopic fps_ = topic("fps", "double");
  NtTopic yaw_ = topic("targetYaw", "double");
  NtTopic pitch_ = topic("targetPitch", "double");
  NtTopic area_ = topic("targetArea", "double");
  NtTopic skew_ = topic("targetSkew", "double");
  NtTopic pixel_x_ = topic("targetPixelsX", "double");
  NtTopic pixel_y_ = topic("targetPixelsY", "double");
  NtTopic pose_ = topic("targetPose", "struct:Transform3d");
};

}  // namespace tagd
