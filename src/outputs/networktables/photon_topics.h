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

/// What robot code has asked of one camera. It holds for PhotonLib's topics alone.
struct PhotonRequests {
  std::int64_t pipeline = 0;  ///< They are all the same.
  bool driver_mode = false;
  std::int64_t fps_limit = -1;
  bool enabled = true;

  bool operator==(const PhotonRequests&) const = default;
};

/// The requests must last for as long as the session takes messages.
void subscribe_to_requests(NtSession& session, const std::string& camera, PhotonRequests& requests);

class PhotonTopics {
 public:
  /// The requests must outlive it.
  PhotonTopics(NtSession& session, const std::string& camera, const PhotonOptions& options,
               const PhotonRequests& requests, std::int64_t now_us);

  /// `sequence` rises with each frame of a camera.
  void publish(const FrameReport& report, std::int64_t sequence, const PhotonTimes& times);
  /// Call it a few times a second: it also answers the requests.
  void publish_state(double fps, std::int64_t now_us);

 private:
  void answer_requests(std::int64_t now_us);
  bool is_within_fps_limit(std::int64_t capture_us);
  void publish_summary(const PhotonTarget* best, const PhotonTimes& times);

  NtSession& session_;
  PhotonOptions options_;
  std::string folder_;
  std::optional<PhotonView> view_;
  const PhotonRequests& requests_;
  std::optional<PhotonRequests> answered_;
  std::int64_t next_packet_us_ = 0;

  NtTopic topic(const char* name, const char* type) { return {session_, folder_ + name, type}; }

  NtTopic packet_;
  NtTopic heartbeat_ = topic("heartbeat", "int");
  NtTopic intrinsics_ = topic("cameraIntrinsics", "double[]");
  NtTopic distortion_ = topic("cameraDistortion", "double[]");
  NtTopic pipeline_ = topic("pipelineIndexState", "int");
  NtTopic driver_mode_ = topic("driverMode", "boolean");
  NtTopic fps_limit_ = topic("fpsLimit", "int");
  NtTopic enabled_ = topic("enabled", "boolean");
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
