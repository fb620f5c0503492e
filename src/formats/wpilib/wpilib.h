#pragma once

#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "base/bytes.h"
#include "tagd/pose.h"

// WPILib's axes, and its structs: little-endian, and without padding.

namespace tagd {

/// From a TagPose's axes to a camera with x forward, y left and z up, and a tag with x out of its
/// face and z up.
Pose camera_to_tag(const Pose& optical);

/// Of the x axis, seen from above.
double yaw_rad(const Pose& pose);

/// A Pose3d or a Transform3d.
std::string struct_of(const Pose& pose);

/// The type and the fields of the poses, the transforms and their parts.
inline constexpr auto kWpilibSchemas = std::to_array<std::pair<const char*, const char*>>({
    {"struct:Translation3d", "double x;double y;double z"},
    {"struct:Quaternion", "double w;double x;double y;double z"},
    {"struct:Rotation3d", "Quaternion q"},
    {"struct:Pose3d", "Translation3d translation;Rotation3d rotation"},
    {"struct:Transform3d", "Translation3d translation;Rotation3d rotation"},
    {"struct:Translation2d", "double x;double y"},
    {"struct:Rotation2d", "double value"},
    {"struct:Pose2d", "Translation2d translation;Rotation2d rotation"},
});

}  // namespace tagd
