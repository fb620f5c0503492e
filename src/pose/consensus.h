#pragma once

#include <optional>

#include "pose/joint_model.h"

namespace tagd {

/// The body's pose from the tags that agree with each other. Nothing if there is no tag, or all
/// contradict the constraints.
std::optional<LayoutPose> find_consensus(const JointProblem& problem);

}  // namespace tagd
