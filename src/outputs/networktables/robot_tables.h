#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/clock.h"
#include "outputs/networktables/camera_publisher.h"
#include "outputs/networktables/capture_order.h"
#include "outputs/networktables/photon_time_sync.h"
#include "outputs/networktables/photon_topics.h"
#include "outputs/networktables/tagd_topics.h"

namespace tagd {

/// All that is published over one connection, from when its clock has settled.
class RobotTables {
 public:
  /// The session and the options must outlive it. Throws Error.
  RobotTables(NtSession& session, const NetworkTablesOptions& options, const HostPort& server);

  /// `captured` is on the monotonic clock, and `stamp_us` is what recordings say it was on the
  /// robot's.
  void publish(const FrameReport& report, std::chrono::nanoseconds captured,
               std::optional<std::int64_t> stamp_us, std::int64_t sequence);

  /// Publishes the robot's poses that need not wait, or at the end all. Returns how many of them
  /// are older than one that went before, so that the robot will not see them.
  int publish_due_poses(bool is_last);

  [[nodiscard]] bool has_waiting_poses() const { return !order_.is_empty(); }

  /// The topics of any other camera end, and without a server so do those of the streams.
  void publish_health(const std::vector<CameraStatus>& cameras, const SetupStatus& setup,
                      const std::optional<HostPort>& stream_server);

  /// Call it a few times a second. Returns how many malformed pongs have come.
  int take_pongs();

 private:
  struct Camera {
    Camera(RobotTables& tables, const std::string& name);

    CameraTopics own;
    std::optional<PhotonTopics> photon;
    std::optional<StreamTopics> stream;
  };

  Camera& camera(const std::string& name) {
    return cameras_.try_emplace(name, *this, name).first->second;
  }
  [[nodiscard]] std::int64_t now_us() const;

  NtSession& session_;
  const NetworkTablesOptions& options_;
  RobotTopics robot_;
  AlertTopics alerts_;
  CaptureOrder order_;
  std::chrono::nanoseconds last_captured_ = {};     ///< Of the robot's poses so far,
  std::int64_t last_capture_us_ = 0;                ///< and on the robot's clock.
  std::map<std::string, PhotonRequests> requests_;  ///< They stay, as subscriptions do.
  std::map<std::string, Camera> cameras_;
  std::optional<PhotonTimeSync> time_sync_;
  /// At first, when the clock settled: PhotonLib would raise an alert before a pong could come.
  std::chrono::nanoseconds last_pong_ = monotonic_now();
};

}  // namespace tagd
