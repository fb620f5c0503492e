#pragma once

#include <span>
#include <vector>

#include "formats/ros/ros_messages.h"
#include "tagd/detection.h"
#include "tagd/pose.h"

namespace tagd {

struct RosTransform {
  std::string parent;
  std::string child;
  Pose pose;
};

inline constexpr std::string_view kTransformsType = "tf2_msgs/msg/TFMessage";

/// Such as "tag36h11:7".
inline std::string tag_frame(const Detection& tag) {
  return std::string(family_name(tag.family)) + ':' + std::to_string(tag.id);
}

/// A tf2_msgs TFMessage on /tf.
RosMessage transforms_message(std::span<const RosTransform> transforms,
                              std::chrono::nanoseconds time);

/// Throws InputError.
std::vector<RosTransform> parse_transforms(std::string_view message);

}  // namespace tagd
