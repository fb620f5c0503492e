#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>

#include "formats/camera_image.h"

// The ROS 2 messages of a recording, in little-endian CDR.

namespace tagd {

inline constexpr std::string_view kImageType = "sensor_msgs/msg/Image";
inline constexpr std::string_view kCompressedImageType = "sensor_msgs/msg/CompressedImage";
inline constexpr std::string_view kTextType = "std_msgs/msg/String";

/// What a recording notes beside a topic's messages.
using RosMetadata = std::map<std::string, std::string>;

struct RosMessage {
  std::string topic;
  std::string_view type;
  std::string_view definition;
  std::string cdr;
  RosMetadata metadata = {};
};

/// A sensor_msgs CompressedImage on /CAMERA/image/compressed for a JPEG, or else an Image on
/// /CAMERA/image.
RosMessage image_message(const std::string& camera, const CameraImage& original,
                         std::chrono::nanoseconds time);

/// A std_msgs String. The text must be UTF-8.
RosMessage text_message(const std::string& topic, std::string_view text);

/// It points into the message, and is empty if that is no whole String.
std::string_view parse_text(std::string_view message);

struct StampedImage {
  CameraImage image;
  std::chrono::nanoseconds time;  ///< 0 from a driver that stamps nothing.
  std::string_view frame_id;
};

/// Some writers leave out the middle part of a name such as sensor_msgs/msg/Image.
bool is_ros_type(std::string type, std::string_view wanted);
bool is_image_type(const std::string& type);

/// The nearest name that ROS accepts within a topic. One that it accepts already stays.
std::string ros_name(std::string_view name);

/// Whether such a message holds distances, and not brightness.
bool is_depth_image(std::string_view type, std::string_view topic, std::string_view message);

/// The image points into the message. Throws InputError, also for an encoding that tagd lacks.
StampedImage parse_image(std::string_view type, std::string_view message,
                         const RosMetadata& metadata);

}  // namespace tagd
