#pragma once

#include "formats/odometry_sample.h"
#include "formats/ros/ros_messages.h"

namespace tagd {

inline constexpr std::string_view kOdometryType = "nav_msgs/msg/Odometry";

inline constexpr std::string_view kImuType = "sensor_msgs/msg/Imu";

/// On /tagd/odometry, with a pose alone: its speeds and covariances are zero.
RosMessage odometry_message(const OdometrySample& sample);

/// Throws InputError.
OdometrySample parse_odometry_message(std::string_view message);

/// Its yaw, at the origin. Throws InputError, also if it has no orientation.
OdometrySample parse_imu_message(std::string_view message);

}  // namespace tagd
