#pragma once

#include "base/settings/raw_value.h"
#include "pipeline/settings/pose_settings.h"

// The settings of poses. Each function reads the files that are named, and throws SettingsError.

namespace tagd {

inline const Names kGeometryKeys = {"calibration", "calibration_camera", "mount"};

/// From a camera's section.
CameraGeometry read_geometry(const Section& keys);

/// From the section `poses`.
PoseSettings read_poses(const Setting& value, const Flags& flags);

/// Once all keys are read: gives simulated cameras what the user left out, checks that the parts
/// fit together, and adds the calibrations and the layout to the documents.
void complete_poses(Settings& settings, const Setting& cameras);

}  // namespace tagd
