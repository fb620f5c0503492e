#include "outputs/networktables/robot_tables.h"

#include <algorithm>

#include "base/clock.h"
#include "formats/result/mirror.h"
#include "formats/wpilib/wpilib.h"

namespace tagd {
namespace {

/// A larger change of the estimate of the robot's clock is a jump of that clock.
constexpr std::int64_t kMaxCorrectionUs = 1000;

}  // namespace

RobotTables::Camera::Camera(RobotTables& tables, const std::string& name)
    : own(tables.session_, tables.options_.table, name) {
  if (tables.options_.photon.version == PhotonVersion::kOff) return;
  const auto [entry, is_new] = tables.requests_.try_emplace(name);
  if (is_new) subscribe_to_requests(tables.session_, name, entry->second);
  photon.emplace(tables.session_, name, tables.options_.photon, entry->second, tables.now_us());
}

RobotTables::RobotTables(NtSession& session, const NetworkTablesOptions& options,
                         const HostPort& server)
    : session_(session),
      options_(options),
      robot_(session, options.table),
      alerts_(session, options.table) {
  for (const auto& [type, text] : kWpilibSchemas)
    session.publish_schema(type, "structschema", text);
  if (options.photon.version == PhotonVersion::kOff) return;
  publish_photon_preamble(session, options.photon.version, now_us());
  time_sync_.emplace(HostPort{server.host, PhotonTimeSync::kPort});
}

void RobotTables::publish(const FrameReport& report, std::chrono::nanoseconds captured,
                          std::optional<std::int64_t> stamp_us, std::int64_t sequence) {
  // The stamp is from an earlier estimate of the clock, which may even have been another robot's.
  std::int64_t capture_us = session_.to_server_us(captured);
  if (stamp_us > 1 && std::abs(*stamp_us - capture_us) < kMaxCorrectionUs) capture_us = *stamp_us;
  if (report.lens || report.robot_pose)
    order_.add(report.source, captured, report.robot_pose, monotonic_now(), capture_us);
  Camera& topics = camera(report.source);
  topics.own.publish(report, capture_us);
  if (!topics.photon) return;
  const PhotonTimes times = {capture_us, now_us(), monotonic_now() - last_pong_};
  if (report.is_mirrored) return topics.photon->publish(unmirrored(report), sequence, times);
  topics.photon->publish(report, sequence, times);
}

int RobotTables::publish_due_poses(bool is_last) {
  int overtaken = 0;
  if (is_last) order_.give_up();
  while (const std::optional<CaptureOrder::Item> due = order_.take_due(monotonic_now())) {
    std::int64_t capture_us = due->stamp_us;
    if (due->captured < last_captured_) {
      ++overtaken;
    } else {
      // A better estimate of the robot's clock must not swap two poses.
      if (last_capture_us_ - capture_us < kMaxCorrectionUs)
        capture_us = std::max(capture_us, last_capture_us_);
      last_captured_ = due->captured;
      last_capture_us_ = capture_us;
    }
    robot_.publish(due->pose, capture_us);
  }
  return overtaken;
}

void RobotTables::publish_health(const std::vector<CameraStatus>& cameras, const SetupStatus& setup,
                                 const std::optional<HostPort>& stream_server) {
  alerts_.publish(setup, now_us());
  std::erase_if(cameras_, [&](const auto& entry) {
    return std::ranges::count(cameras, entry.first, &CameraStatus::name) == 0;
  });
  for (const CameraStatus& status : cameras) {
    Camera& topics = camera(status.name);
    topics.own.publish_health(status, now_us());
    if (topics.photon) topics.photon->publish_state(status.fps, now_us());
    if (!stream_server) {
      topics.stream.reset();
      continue;
    }
    if (!topics.stream) topics.stream.emplace(session_, status.name);
    topics.stream->publish(status, *stream_server, now_us());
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
