#include "outputs/networktables/tagd_topics.h"

#include <cmath>
#include <utility>

#include "base/document/json_writer.h"
#include "formats/wpilib/wpilib.h"

namespace tagd {
namespace {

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

TagStructs tag_structs_of(const FrameReport& report) {
  TagStructs tags;
  auto& [ids, corners, in_camera, in_layout] = tags;
  for (std::size_t i = 0; i < std::min(report.result.detections.size(), kMaxPublishedTags); ++i) {
    const Detection& tag = report.result.detections[i];
    ids.push_back(tag.id);
    for (const auto [x, y] : tag.corners) corners.number<double>(x).number<double>(y);
    const TagPose* pose = report.pose_of(i);
    const Pose seen = pose ? camera_to_tag(pose->pose) : Pose();
    in_camera.raw(struct_of(seen));
    if (pose && report.poses.camera)
      in_layout.raw(struct_of(report.poses.camera->pose.compose(seen)));
  }
  return tags;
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
  const auto [ids, corners, in_camera, in_layout] = tag_structs_of(report);
  tag_ids_.set(capture_us, std::span<const std::int64_t>(ids));
  tag_corners_.set(capture_us, NtBytes{corners.view()});
  tag_poses_.set(capture_us, NtBytes{in_camera.view()});
  tags_in_layout_.set(capture_us, NtBytes{in_layout.view()});
  if (const auto& camera = report.poses.camera) {
    pose_.set(capture_us, NtBytes{struct_of(camera->pose)});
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
  const std::vector<int> used = tag_ids(pose, TagUse::kUsed);
  const std::vector<std::int64_t> ids(used.begin(), used.end());

  // What qualifies a pose goes first, so that whoever sees the pose sees that too.
  set_numbers(std_devs_, capture_us, std_devs_of(pose));
  tag_ids_.set(capture_us, std::span(ids));
  ambiguous_.set(capture_us, pose.ambiguous);
  set_numbers(measurement_tags_, capture_us, tags_of(pose));
  if (!pose.heading_used || pose.without_heading) {
    const RobotPose by_tags = {{pose.without_heading.value_or(pose), {}}, {}};
    set_numbers(without_heading_, capture_us, measurement_of(by_tags));
  }
  pose_.set(capture_us, NtBytes{struct_of(pose.pose)});
  pose2d_.set(
      capture_us,
      NtBytes{ByteWriter().number<double>(x_m).number<double>(y_m).number<double>(yaw).view()});
  set_numbers(measurement_, capture_us, measurement_of(pose));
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

}  // namespace tagd
