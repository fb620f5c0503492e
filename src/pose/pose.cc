#include "tagd/pose.h"

#include "pose/rigid.h"

namespace tagd {

Pose Pose::compose(const Pose& child) const { return to_pose(to_rigid(*this) * to_rigid(child)); }

Pose Pose::inverse() const { return to_pose(to_rigid(*this).inverse()); }

std::array<double, 3> Pose::transform(const std::array<double, 3>& point_m) const {
  const Vec3 moved = to_rigid(*this) * Vec3(point_m.data());
  return {moved.x(), moved.y(), moved.z()};
}

}  // namespace tagd
