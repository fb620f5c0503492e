#pragma once

#include <string>
#include <vector>

#include "daemon/pose_settings.h"

namespace tagd {

/// A command's own flags, and then those of poses.
std::vector<std::string> with_pose_flags(std::vector<std::string> own_flags);

/// Each puts what the command line gives over its argument, and reads the files that it names. They
/// throw UsageError.
PoseSettings pose_settings_from_flags(PoseSettings settings = {});
CameraGeometry geometry_from_flags(CameraGeometry geometry = {});

}  // namespace tagd
