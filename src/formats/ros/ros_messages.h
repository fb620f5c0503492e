#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "formats/camera_image.h"
#include "formats/mcap/mcap.h"

// The ROS 2 messages of a recording, in little-endian CDR.

namespace tagd {

struct RosMessage {
  McapChannel channel;
  std::string_view definition;
  std::string data;
};

/// A sensor_msgs CompressedImage on /CAMERA/image/compressed for a JPEG, or else an Image on
/// /CAMERA/image.
RosMessage image_message(const std::string& camera, const CameraImage& image,
                         std::chrono::nanoseconds time);

/// A std_msgs String. The text must be UTF-8.
RosMessage text_message(const std::string& topic, std::string_view text);

/// It points into the message, and is empty if that is no whole String.
std::string_view parse_text(const McapMessage& message);

struct StampedImage {
  CameraImage image;
  std::chrono::nanoseconds time;
};

bool carries_images(const McapChannel& channel);

/// The image points into the message. Throws InputError, also for an encoding that tagd lacks.
StampedImage parse_image(const McapMessage& message);

}  // namespace tagd
