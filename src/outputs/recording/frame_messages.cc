#include "outputs/recording/frame_messages.h"

#include <set>

#include "base/document/json_writer.h"
#include "formats/recording/recording_names.h"
#include "formats/result/json_report.h"
#include "formats/ros/camera_info.h"
#include "formats/ros/transforms.h"
#include "pipeline/settings/camera_table.h"
#include "pose/axes.h"

namespace tagd {
namespace {

/// A transform cannot say that it is ambiguous, so such a place in the layout is left out.
std::vector<RosTransform> transforms_of(const FrameReport& report,
                                        const std::optional<Pose>& mount) {
  std::vector<RosTransform> transforms;
  if (report.robot_pose && !report.robot_pose->ambiguous)
    transforms.push_back({"map", "base_link", report.robot_pose->pose});
  if (mount) {
    transforms.push_back({"base_link", report.source, mount->compose(kOpticalAxes)});
  } else if (report.poses.camera && !report.poses.camera->ambiguous) {
    transforms.push_back({"map", report.source, report.poses.camera->pose.compose(kOpticalAxes)});
  }
  for (std::size_t i = 0; i < report.result.detections.size(); ++i) {
    const Detection& tag = report.result.detections[i];
    if (const TagPose* pose = report.pose_of(i)) {
      transforms.push_back({report.source, tag_frame(tag), pose->pose});
    }
  }
  for (const BundlePose& bundle : report.poses.bundles)
    transforms.push_back({report.source, bundle.name, bundle.pose.pose});
  return transforms;
}

}  // namespace

FrameMessages::FrameMessages(const std::vector<CameraSettings>& cameras) {
  std::set<std::string> taken;
  for (const CameraSettings& camera : cameras) taken.insert(camera.name);
  for (const CameraSettings& camera : cameras) {
    std::string name = ros_name(camera.name);
    for (int count = 2; name != camera.name && !taken.insert(name).second; ++count)
      name = ros_name(camera.name) + '_' + std::to_string(count);
    cameras_[camera.name] = {name, camera.values.find(kCamera.mount)};
    needs_version_2_ |= name != camera.name || camera.is_from_peer;
  }
}

std::vector<RosMessage> FrameMessages::of(std::optional<RosMessage> image,
                                          const FrameReport& report, const RobotState& robot,
                                          const std::optional<PoseInputs>& inputs,
                                          const PeerResult* peer_result) const {
  const auto known = cameras_.find(report.source);
  const Camera camera = known != cameras_.end() ? known->second : Camera{ros_name(report.source)};
  const std::chrono::nanoseconds time(report.capture_ns);
  const std::string prefix = '/' + as_utf8(report.source);

  std::vector<RosMessage> messages;
  if (report.lens && image)
    messages.push_back(camera_info_message(report.source, *report.lens, time));
  if (robot != RobotState()) messages.push_back(text_message(prefix + kRobotTopic, to_json(robot)));
  messages.push_back(text_message(prefix + kResultTopic, to_json(report)));
  if (inputs) messages.push_back(text_message(prefix + kPoseInputsTopic, to_json(*inputs)));
  if (peer_result != nullptr)
    messages.push_back(text_message(prefix + kPeerResultTopic, as_utf8(peer_result->json)));
  if (image) messages.push_back(*std::move(image));
  for (RosMessage& message : messages) {
    if (camera.name_in_topics == report.source) break;
    message.metadata[kOriginalTopicKey] = message.topic;
    message.topic.replace(1, prefix.size() - 1, camera.name_in_topics);
  }
  const std::optional<Pose>& mount = inputs && inputs->mount ? inputs->mount->pose : camera.mount;
  if (const auto transforms = transforms_of(report, mount); !transforms.empty())
    messages.insert(messages.begin(), transforms_message(transforms, time));
  return messages;
}

}  // namespace tagd
