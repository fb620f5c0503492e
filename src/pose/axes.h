#pragma once

#include "tagd/pose.h"

// Turns between the conventions for axes. `pose.compose(kTurn)` is the same place with other axes.

namespace tagd {

/// From a mount's (forward, left, up) to a picture's (right, down, forward).
inline constexpr Pose kOpticalAxes = {{}, {0.5, -0.5, 0.5, -0.5}};

/// From a tag's in a layout (out, right, up) to its printed ones (right, down, in).
inline constexpr Pose kPrintedAxes = {{}, {0.5, -0.5, -0.5, 0.5}};

/// Between a tag's printed axes and apriltag_ros's (right, up, out), and between a robot's and an
/// aircraft's (forward, right, down).
inline constexpr Pose kHalfTurnAboutX = {{}, {0, 1, 0, 0}};

/// The pose in a layout of a tag whose place is given with apriltag_ros's axes.
inline Pose layout_pose_of(const Pose& right_up_out) {
  return right_up_out.compose(kHalfTurnAboutX).compose(kPrintedAxes.inverse());
}

}  // namespace tagd
