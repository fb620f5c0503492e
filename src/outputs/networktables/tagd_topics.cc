#include "outputs/networktables/tagd_topics.h"

#include <cmath>
#include <cstring>
#include <utility>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/document/json_writer.h"
#include "formats/wpilib/wpilib.h"
#include "tagd/error.h"

namespace tagd {
namespace {

/// From a double, or from a Rotation2d.
double heading_rad(const NtUpdate& update) {
  const auto* rotation = std::get_if<NtBytes>(&update.value);
  if (!rotation || rotation->bytes.size() != sizeof(double)) return update.as<double>();
  double angle_rad = 0;
  std::memcpy(&angle_rad, rotation->bytes.data(), sizeof angle_rad);
  return angle_rad;
}

/// From a Pose2d, or from a list of x, y and yaw.
OdometrySample odometry_at(std::chrono::nanoseconds time, const NtUpdate& update) {
  if (const auto* pose = std::get_if<NtBytes>(&update.value)) {
    ByteReader fields(pose->bytes);
    if (fields.rest().size() != 3 * sizeof(double)) throw InputError("the odometry is no Pose2d");
    return {time, fields.number<double>(), fields.number<double>(), fields.number<double>()};
  }
  const auto& list = update.as<std::vector<double>>();
  if (list.size() != 3) throw InputError("the odometry is not x, y and yaw");
  return {time, list[0], list[1], list[2]};
}

/// Of a real match, by the bits of WPILib's control word.
bool is_autonomous_period(const NtUpdate& update) {
  constexpr std::int64_t kEnabled = 0x01;
  constexpr std::int64_t kAutonomous = 0x02;
  constexpr std::int64_t kFieldAttached = 0x10;
  constexpr std::int64_t kAll = kEnabled | kAutonomous | kFieldAttached;
  const auto* word = std::get_if<std::int64_t>(&update.value);
  return word != nullptr && (*word & kAll) == kAll;
}

std::vector<int> excluded_ids(const NtUpdate& update) {
  std::vector<int> ids;
  if (update.has_ended()) return ids;
  for (const std::int64_t id : update.as<std::vector<std::int64_t>>()) {
    if (id < 0 || id > INT32_MAX) throw InputError("no tag has such an id");
    ids.push_back(static_cast<int>(id));
  }
  return ids;
}

/// How many views of tags the pose rests on, and their mean distance.
std::array<double, 2> tags_of(const RobotPose& pose) {
  double count = 0;
  double sum_m = 0;
  for (const TagResidual& tag : pose.tags) {
    count += tag.dropped ? 0 : 1;
    sum_m += tag.dropped ? 0 : tag.distance_m;
  }
  return {count, sum_m / std::max(count, 1.0)};
}

void set_numbers(NtTopic& topic, std::int64_t time_us, std::span<const double> numbers) {
  topic.set(time_us, numbers);
}

}  // namespace

std::array<double, 3> std_devs_of(const RobotPose& pose) {
  if (pose.ambiguous) return {kUselessStdDev, kUselessStdDev, kUselessStdDev};
  const auto of_axis = [&](int axis) { return std::sqrt(pose.covariance[axis * 6 + axis]); };
  // A heading that came from the robot is no news to it.
  return {of_axis(0), of_axis(1), pose.heading_used ? kUselessStdDev : of_axis(5)};
}

std::array<double, 6> measurement_of(const RobotPose& pose) {
  const auto [x_m, y_m, z_m] = pose.pose.translation_m;
  const std::array std_devs = std_devs_of(pose);
  return {x_m, y_m, yaw_rad(pose.pose), std_devs[0], std_devs[1], std_devs[2]};
}

CameraTopics::CameraTopics(NtSession& session, const std::string& table, const std::string& camera)
    : folder_(table + "/cameras/" + camera),
      tag_ids_(session, folder_ + "/tag_ids", "int[]"),
      tag_corners_(session, folder_ + "/tag_corners", "struct:Translation2d[]"),
      tag_poses_(session, folder_ + "/tag_poses", "struct:Transform3d[]"),
      tags_in_layout_(session, folder_ + "/tags_in_layout", "struct:Pose3d[]"),
      pose_(session, folder_ + "/pose", "struct:Pose3d"),
      measurement_(session, folder_ + "/measurement", "double[]"),
      measurement_tags_(session, folder_ + "/measurement_tags", "double[]"),
      streaming_(session, folder_ + "/streaming", "boolean"),
      problem_(session, folder_ + "/problem", "string"),
      fps_(session, folder_ + "/fps", "double"),
      latency_ms_(session, folder_ + "/latency_ms", "double") {}

void CameraTopics::publish(const FrameReport& report, std::int64_t capture_us) {
  std::vector<std::int64_t> ids;
  StructBytes corners;
  StructBytes in_camera;
  StructBytes in_layout;
  for (std::size_t i = 0; i < std::min(report.result.detections.size(), kMaxPublishedTags); ++i) {
    const Detection& tag = report.result.detections[i];
    ids.push_back(tag.id);
    for (const auto [x, y] : tag.corners) corners.put<double>(x).put<double>(y);
    const TagPose* pose = report.pose_of(i);
    const Pose seen = pose ? camera_to_tag(pose->pose) : Pose();
    in_camera.put(seen);
    if (pose && report.poses.camera) in_layout.put(report.poses.camera->pose.compose(seen));
  }
  tag_ids_.set(capture_us, std::span<const std::int64_t>(ids));
  tag_corners_.set(capture_us, NtBytes{corners.value()});
  tag_poses_.set(capture_us, NtBytes{in_camera.value()});
  tags_in_layout_.set(capture_us, NtBytes{in_layout.value()});
  if (const auto& camera = report.poses.camera) {
    pose_.set(capture_us, NtBytes{StructBytes().put(camera->pose).value()});
  }
  if (report.robot_pose) {
    set_numbers(measurement_tags_, capture_us, tags_of(*report.robot_pose));
    set_numbers(measurement_, capture_us, measurement_of(*report.robot_pose));
  }
}

void CameraTopics::publish_health(const CameraStatus& camera, std::int64_t now_us) {
  streaming_.set(now_us, camera.state == CameraState::kStreaming);
  problem_.set(now_us, NtText{as_utf8(camera.problem)});
  fps_.set(now_us, camera.fps);
  latency_ms_.set(now_us, camera.latency_ms ? camera.latency_ms->p50 : 0.0);
}

RobotTopics::RobotTopics(NtSession& session, const std::string& table)
    : pose_(session, table + "/robot/pose", "struct:Pose3d"),
      pose2d_(session, table + "/robot/pose2d", "struct:Pose2d"),
      std_devs_(session, table + "/robot/std_devs", "double[]"),
      measurement_(session, table + "/robot/measurement", "double[]"),
      tag_ids_(session, table + "/robot/tag_ids", "int[]"),
      ambiguous_(session, table + "/robot/ambiguous", "boolean"),
      measurement_tags_(session, table + "/robot/measurement_tags", "double[]"),
      without_heading_(session, table + "/robot/measurement_without_heading", "double[]") {}

void RobotTopics::publish(const RobotPose& pose, std::int64_t capture_us) {
  const auto [x_m, y_m, z_m] = pose.pose.translation_m;
  const double yaw = yaw_rad(pose.pose);
  const std::array std_devs = std_devs_of(pose);
  const std::array measurement = measurement_of(pose);
  const std::vector<int> used = tag_ids(pose, TagUse::kUsed);
  const std::vector<std::int64_t> ids(used.begin(), used.end());

  // What qualifies a pose goes first, so that whoever sees the pose sees that too.
  std_devs_.set(capture_us, std::span<const double>(std_devs));
  tag_ids_.set(capture_us, std::span(ids));
  ambiguous_.set(capture_us, pose.ambiguous);
  set_numbers(measurement_tags_, capture_us, tags_of(pose));
  if (!pose.heading_used || pose.without_heading) {
    const RobotPose by_tags = {{pose.without_heading.value_or(pose), {}}, {}};
    set_numbers(without_heading_, capture_us, measurement_of(by_tags));
  }
  pose_.set(capture_us, NtBytes{StructBytes().put(pose.pose).value()});
  pose2d_.set(capture_us,
              NtBytes{StructBytes().put<double>(x_m).put<double>(y_m).put<double>(yaw).value()});
  measurement_.set(capture_us, std::span<const double>(measurement));
}

AlertTopics::AlertTopics(NtSession& session, const std::string& table)
    : type_(session, "/SmartDashboard" + table + "/.type", "string"),
      errors_(session, "/SmartDashboard" + table + "/errors", "string[]"),
      warnings_(session, "/SmartDashboard" + table + "/warnings", "string[]"),
      infos_(session, "/SmartDashboard" + table + "/infos", "string[]") {}

void AlertTopics::publish(const SetupStatus& setup, std::int64_t now_us) {
  std::vector<std::string> sentences;
  for (const Doubt& doubt : setup.doubts) sentences.push_back(as_utf8(doubt.message));
  for (const std::string& warning : setup.warnings) sentences.push_back(as_utf8(warning));
  if (std::exchange(published_, sentences) == sentences) return;
  std::vector<NtText> texts;
  for (const std::string& sentence : sentences) texts.push_back({sentence});
  const std::span<const NtText> all = texts;
  type_.set(now_us, NtText{"Alerts"});
  errors_.set(now_us, all.first(setup.doubts.size()));
  warnings_.set(now_us, all.subspan(setup.doubts.size()));
  infos_.set(now_us, all.first(0));
}

void subscribe_to_robot(NtSession& session, const std::string& table,
                        const RobotInputLog::Listener& take) {
  session.subscribe(table + kHeadingTopic, [&session, take](const NtUpdate& update) {
    const bool is_sample = update.time_us > 1;  // Not a default, nor the topic's end.
    if (is_sample) take(HeadingSample{session.from_server_us(update.time_us), heading_rad(update)});
  });
  session.subscribe(table + "/inputs/odometry", [&session, take](const NtUpdate& update) {
    if (update.time_us > 1) take(odometry_at(session.from_server_us(update.time_us), update));
  });
  session.subscribe(table + "/inputs/excluded_tags", [take](const NtUpdate& update) {
    take(ExcludedTags{monotonic_now(), excluded_ids(update)});
  });
  session.subscribe(table + "/inputs/recording", [take](const NtUpdate& update) {
    if (!update.has_ended()) take(RecordingAsked{monotonic_now(), update.as<bool>()});
  });
  session.subscribe("/FMSInfo/FMSControlData",
                    [take, was_on = false](const NtUpdate& update) mutable {
                      const bool is_on = is_autonomous_period(update);
                      if (!std::exchange(was_on, is_on) && is_on) take(MatchBegan{monotonic_now()});
                    });
}

}  // namespace tagd
