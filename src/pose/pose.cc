#include "tagd/pose.h"

#include "pose/rigid.h"

namespace tagd {

Pose compose(const Pose& parent, const Pose& child) {
  return to_pose(to_rigid(parent) * to_rigid(child));
}

Pose inverse(const Pose& pose) { return to_pose(to_rigid(pose).inverse()); }

std::array<double, 3> transform_point(const Pose& pose, const std::array<double, 3>& point_m) {
  const Vec3 moved = to_rigid(pose) * Vec3(point_m.data());
  return {moved.x(), moved.y(), moved.z()};
}

}  // namespace tagd
