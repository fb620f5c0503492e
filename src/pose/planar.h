#pragma once

#include <array>
#include <optional>

#include "pose/rigid.h"

namespace tagd {

/// The two poses in the camera of a square whose corners, in the order of a Detection's, lie on
/// these rays (X / Z, Y / Z). Nothing unless the rays outline the front of a square.
///
/// This is IPPE: Collins and Bartoli, "Infinitesimal plane-based pose estimation", 2014.
std::optional<std::array<Rigid, 2>> planar_poses(const std::array<Eigen::Vector2d, 4>& rays,
                                                 double size_m);

}  // namespace tagd
