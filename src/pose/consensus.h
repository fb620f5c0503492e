#pragma once

#include <optional>

#include "pose/joint_model.h"

namespace tagd {

/// The body's pose from the tags that agree with each other. Nothing if there is no tag, or all
/// contradict the constraints.
std::optional<LayoutPose> find_consensus(const JointProblem& problem);

/// The same for one camera, but turned round: the layout in the camera. It has no name yet.
std::optional<BundlePose> find_bundle(const CameraView& view);

}  // namespace tagd
