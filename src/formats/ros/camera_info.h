#pragma once

#include "formats/ros/ros_messages.h"
#include "tagd/calibration.h"

namespace tagd {

inline constexpr const char* kCameraInfoType = "sensor_msgs/msg/CameraInfo";

/// On /CAMERA/camera_info.
RosMessage camera_info_message(const std::string& camera, const Lens& lens,
                               std::chrono::nanoseconds time);

/// Where ROS's drivers describe the camera of a topic of images.
std::string camera_info_topic(std::string_view image_topic);

/// The message as a calibration file, for the images of that topic: one with "rect" in its name has
/// been rectified. Throws InputError.
std::string camera_info_as_json(std::string_view message, std::string_view image_topic);

}  // namespace tagd
