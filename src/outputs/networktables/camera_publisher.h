#pragma once

#include <optional>
#include <string>

#include "base/host_port.h"
#include "outputs/networktables/nt_session.h"
#include "pipeline/status/status.h"

namespace tagd {

/// Where the robot's network reaches an HTTP server that listens at `address`, given this machine's
/// own address on the way to the robot. Nothing if only this machine can, unless the robot is
/// simulated on it.
std::optional<HostPort> reachable_address(const HostPort& address, const std::string& own_host);

/// Tells drivers' dashboards of one camera's MJPEG stream, in the topics that WPILib's CameraServer
/// uses.
class StreamTopics {
 public:
  StreamTopics(NtSession& session, const std::string& camera);

  void publish(const CameraStatus& camera, const HostPort& server, std::int64_t now_us);

 private:
  std::string folder_;
  NtTopic source_;
  NtTopic description_;
  NtTopic connected_;
  NtTopic streams_;
  std::optional<std::pair<std::string, bool>> published_;  ///< The stream, and whether it runs.
};

}  // namespace tagd
