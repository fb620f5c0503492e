#pragma once

#include "pipeline/settings.h"

// Once the keys are read: whether lenses, mounts and layouts fit together. What cannot work throws
// SettingsError, and what would do nothing becomes a warning.

namespace tagd {

/// Gives each camera the settings of poses, and checks that the parts fit together.
void complete_poses(Settings& settings);

/// The same for a file's cameras, once their sources have added what they bring.
void complete_cameras(Settings& settings);

/// `are_used` says whether anything but a layout gives them a purpose.
void check_mounts(const Settings& settings, bool are_used);

void warn_of_idle_calibrations(Settings& settings);
void warn_of_no_robot_pose(Settings& settings);

}  // namespace tagd
