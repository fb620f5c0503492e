#include "outputs/ros2/result_topics.h"

#include "base/clock.h"
#include "formats/recording/recording_names.h"
#include "formats/ros/camera_info.h"
#include "formats/ros/result_messages.h"
#include "formats/ros/transforms.h"
#include "pipeline/settings/camera_table.h"
#include "pose/axes.h"

namespace tagd {
namespace {

constexpr const char* kTransformsTopic = "/tf";
constexpr const char* kMountsTopic = "/tf_static";
constexpr const char* kRobotPoseTopic = "/tagd/robot_pose";
constexpr const char* kDiagnosticsTopic = "/diagnostics";

// Each follows a camera's name.
constexpr const char* kDetections = "/detections";
constexpr const char* kCameraInfo = "/camera_info";
constexpr const char* kPicture = "/image/compressed";

std::string topic_of(const std::string& camera, const char* ending) {
  return '/' + ros_name(camera) + ending;
}

std::string renamed(const Renames& renames, const std::string& usual) {
  const auto found = renames.find(usual);
  return found == renames.end() ? usual : found->second;
}

}  // namespace

TopicPlan::TopicPlan(const Settings& settings)
    : topics(settings.values[kRos2.topics]),
      frames(settings.values[kRos2.frames]),
      is_reliable(!settings.values[kRos2.best_effort]),
      has_robot_transform(settings.values[kRos2.robot_transform]) {
  for (const CameraSettings& camera : settings.cameras) {
    cameras[camera.name] = {names_a_topic(camera.values[kCamera.source]), camera.is_from_peer,
                            camera.values.find(kCamera.mount),
                            camera.values.find(kCamera.mount_sigma)};
  }
}

std::vector<std::string> TopicPlan::usual_topics() const {
  std::vector<std::string> names = {kTransformsTopic, kMountsTopic, kRobotPoseTopic,
                                    kDiagnosticsTopic};
  for (const auto& [name, camera] : cameras) {
    if (camera.is_from_peer) continue;
    for (const char* ending : {kDetections, kResultTopic}) names.push_back(topic_of(name, ending));
    if (camera.is_from_ros) continue;
    for (const char* ending : {kCameraInfo, kPicture}) names.push_back(topic_of(name, ending));
  }
  return names;
}

ResultTopics::ResultTopics(std::shared_ptr<RosNode> node, TopicPlan plan)
    : node_(std::move(node)),
      plan_(std::move(plan)),
      transforms_(add(kTransformsTopic, kTransformsType, {.depth = 100})),
      robot_pose_(add(kRobotPoseTopic, kPoseType, {.is_reliable = plan_.is_reliable})),
      diagnostics_(add(kDiagnosticsTopic, kDiagnosticsType, {})) {
  const DdsQos usual = {.is_reliable = plan_.is_reliable};
  for (const auto& [name, camera] : plan_.cameras) {
    if (camera.is_from_peer) continue;
    CameraTopics& own = cameras_[name] = {add(topic_of(name, kDetections), kDetectionsType, usual),
                                          add(topic_of(name, kResultTopic), kTextType, usual)};
    if (camera.is_from_ros) continue;
    own.camera_info = add(topic_of(name, kCameraInfo), kCameraInfoType, usual);
    own.picture = add(topic_of(name, kPicture), kCompressedImageType,
                      {.is_reliable = plan_.is_reliable, .depth = 2});
  }
  publish_mounts(*add(kMountsTopic, kTransformsType, {.is_latched = true, .depth = 1}));
}

const RosPublisher* ResultTopics::add(const std::string& topic, std::string_view type,
                                      const DdsQos& qos) {
  return &publishers_.emplace_back(node_, renamed(plan_.topics, topic), type, qos);
}

/// A camera that came from ROS has its place in the robot's own description.
void ResultTopics::publish_mounts(const RosPublisher& publisher) const {
  std::vector<RosTransform> mounts;
  for (const auto& [name, camera] : plan_.cameras) {
    if (!camera.mount || camera.is_from_ros) continue;
    mounts.push_back({frame_named("base_link"), frame_named(ros_name(name)),
                      camera.mount->compose(kOpticalAxes)});
  }
  if (mounts.empty()) return;
  publisher.publish(
      [&] { return transforms_message(mounts, monotonic_now() + wall_clock_lead()).cdr; });
}

void ResultTopics::publish(const FrameMark& mark, const FrameReport& report) const {
  const RosIdentity image = identity_of(mark);
  publish_robot_pose(image.stamp, report);
  const auto own = cameras_.find(mark.camera);
  if (mark.is_from_peer || own == cameras_.end()) return;
  const CameraTopics& topics = own->second;
  publish_transforms(image, report);  // Ahead of the detections, on which a consumer looks them up.
  topics.detections->publish([&] {
    return detections_message({image.stamp, image.frame_id}, report.result.detections);
  });
  topics.result->publish([&] {
    const TopicPlan::Camera& camera = plan_.cameras.at(mark.camera);
    const ResultOrigin origin = {image.stamp, image.frame_id, camera.mount, camera.mount_sigma};
    return text_message({}, to_json(report, origin)).cdr;
  });
  if (topics.camera_info == nullptr || !report.lens) return;
  topics.camera_info->publish(
      [&] { return camera_info_message(image.frame_id, *report.lens, image.stamp).cdr; });
}

void ResultTopics::publish_transforms(const RosIdentity& image, const FrameReport& report) const {
  std::vector<RosTransform> transforms;
  for (std::size_t i = 0; i < report.result.detections.size(); ++i) {
    if (const TagPose* tag = report.pose_of(i)) {
      transforms.push_back({image.frame_id, frame_named(tag_frame(report.result.detections[i])),
                            tag->pose.compose(kHalfTurnAboutX)});
    }
  }
  for (const BundlePose& bundle : report.poses.bundles)
    transforms.push_back({image.frame_id, frame_named(bundle.name), bundle.pose.pose});
  if (transforms.empty()) return;
  transforms_->publish([&] { return transforms_message(transforms, image.stamp).cdr; });
}

/// Neither message can say that a pose is ambiguous, so such a one is left out.
void ResultTopics::publish_robot_pose(std::chrono::nanoseconds stamp,
                                      const FrameReport& report) const {
  if (!report.robot_pose || report.robot_pose->ambiguous) return;
  const RosTransform robot = {frame_named("map"), frame_named("base_link"),
                              report.robot_pose->pose};
  robot_pose_->publish([&] { return pose_message({stamp, robot.parent}, *report.robot_pose); });
  if (plan_.has_robot_transform)
    transforms_->publish([&] { return transforms_message({&robot, 1}, stamp).cdr; });
}

bool ResultTopics::is_picture_wanted(const std::string& camera) const {
  const auto own = cameras_.find(camera);
  return own != cameras_.end() && own->second.picture != nullptr &&
         own->second.picture->writer().readers() > 0;
}

void ResultTopics::publish(const FrameMark& mark, const FrameBuffer& picture) const {
  if (!is_picture_wanted(mark.camera)) return;
  const RosIdentity image = identity_of(mark);
  cameras_.at(mark.camera).picture->publish([&] {
    const std::string jpeg = jpeg_of(picture);
    return image_message(image.frame_id, {as_bytes(jpeg), Compression::kJpeg}, image.stamp).cdr;
  });
}

RosIdentity ResultTopics::identity_of(const FrameMark& mark) const {
  const bool has_frame = !mark.ros.frame_id.empty();
  return {mark.ros.stamp, frame_named(has_frame ? mark.ros.frame_id : ros_name(mark.camera))};
}

std::string ResultTopics::frame_named(const std::string& usual) const {
  return as_utf8(renamed(plan_.frames, usual));
}

}  // namespace tagd
