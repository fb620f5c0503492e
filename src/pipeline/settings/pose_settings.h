#pragma once

#include <optional>
#include <vector>

#include "tagd/calibration.h"
#include "tagd/robot_solver.h"

namespace tagd {

/// What all cameras share for their poses. The files that the user named have been read, so
/// settings differ if a file has changed.
struct PoseSettings {
  std::vector<TagSize> tag_sizes;
  Layout layout;
  std::vector<int> excluded_ids;
  Uncertainty uncertainty;
  RobotOptions robot;

  bool operator==(const PoseSettings&) const = default;
};

/// What is one camera's own.
struct CameraGeometry {
  std::optional<Calibration> calibration;
  std::optional<Pose> mount;

  bool operator==(const CameraGeometry&) const = default;
};

}  // namespace tagd
