#pragma once

#include <span>

#include "formats/ros/ros_messages.h"
#include "tagd/pose.h"

namespace tagd {

struct RosTransform {
  std::string parent;
  std::string child;
  Pose pose;
};

/// A tf2_msgs TFMessage on /tf.
RosMessage transforms_message(std::span<const RosTransform> transforms,
                              std::chrono::nanoseconds time);

}  // namespace tagd
