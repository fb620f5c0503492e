#include "outputs/networktables/robot_tables.h"

#include <algorithm>

#include "base/clock.h"
#include "formats/wpilib/wpilib.h"

namespace tagd {

RobotTables::Camera::Camera(RobotTables& tables, const std::string& name)
    : own(tables.session_, tables.options_.table, name) {
  if (tables.options_.photon.version == PhotonVersion::kOff) return;
  photon.emplace(tables.session_, name, tables.options_.photon, tables.now_us());
}

RobotTables::RobotTables(NtSession& session, const NetworkTablesOptions& options,
                         const HostPort& server)
    : session_(session), options_(options), robot_(session, options.table) {
  for (const auto& [type, text] : kWpilibSchemas)
    session.publish_schema(type, "structschema", text);
  if (options.photon.version == PhotonVersion::kOff) return;
  publish_photon_preamble(session, options.photon.version, now_us());
  time_sync_.emplace(server);
}

void RobotTables::publish(const FrameReport& report, std::chrono::nanoseconds captured,
                          std::int64_t sequence) {
  const std::int64_t capture_us = session_.to_server_us(captured);
  if (report.robot_pose) robot_.publish(*report.robot_pose, capture_us);
  Camera& topics = camera(report.source);
  topics.own.publish(report, capture_us);
  if (!topics.photon) return;
  topics.photon->publish(report, sequence, {capture_us, now_us(), monotonic_now() - last_pong_});
}

void RobotTables::publish_health(const std::vector<CameraStatus>& cameras) {
  std::erase_if(cameras_, [&](const auto& entry) {
    return std::ranges::count(cameras, entry.first, &CameraStatus::name) == 0;
  });
  for (const CameraStatus& status : cameras) {
    Camera& topics = camera(status.name);
    topics.own.publish_health(status, now_us());
    if (topics.photon) topics.photon->publish_fps(status.fps, now_us());
  }
}

int RobotTables::take_pongs() {
  if (!time_sync_) return 0;
  const auto [pong, malformed] = time_sync_->take_news();
  if (pong) {
    last_pong_ = pong->received;
    refine_clock(session_.clock(), *pong);
  }
  return malformed;
}

std::int64_t RobotTables::now_us() const { return session_.to_server_us(monotonic_now()); }

}  // namespace tagd
