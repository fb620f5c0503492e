#pragma once

#include <string>
#include <vector>

namespace tagd {

/// A command's own flags, and then those of poses.
std::vector<std::string> with_pose_flags(std::vector<std::string> own_flags);

}  // namespace tagd
