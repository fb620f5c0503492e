#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tagd/lens.h"

namespace tagd {

/// A whole camera_info file of ROS, under a comment for each line of `remarks`. The rectified
/// picture keeps the lens's focal lengths. In the name, what ROS forbids becomes an underscore.
std::string to_ros_file(const Lens& lens, std::string_view camera_name,
                        std::span<const std::string> remarks);

}  // namespace tagd
