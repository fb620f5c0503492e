#include "formats/wpilib/wpilib.h"

#include <cmath>
#include <utility>

namespace tagd {
namespace {

using Quaternion = std::array<double, 4>;

Quaternion product(const Quaternion& a, const Quaternion& b) {
  return {a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
          a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
          a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
          a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0]};
}

}  // namespace

Pose camera_to_tag(const Pose& optical) {
  const auto [right, down, forward] = optical.translation_m;
  // Both changes of axes are made of quarter turns, so together they only shuffle the quaternion.
  const auto [w, x, y, z] = optical.rotation;
  return {{forward, -right, -down}, {y, -x, -z, w}};
}

Pose placed_in(const Pose& parent, const Pose& child) {
  const Quaternion& q = parent.rotation;
  const auto& [x, y, z] = child.translation_m;
  const Quaternion turned = product(product(q, {0, x, y, z}), {q[0], -q[1], -q[2], -q[3]});
  Pose pose = {parent.translation_m, product(q, child.rotation)};
  for (int axis = 0; axis < 3; ++axis) pose.translation_m[axis] += turned[axis + 1];
  return pose;
}

double yaw_rad(const Pose& pose) {
  const auto [w, x, y, z] = pose.rotation;
  return std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
}

void publish_wpilib_schemas(NtSession& session) {
  for (const auto& [type, text] : {
           std::pair{"struct:Translation3d", "double x;double y;double z"},
           {"struct:Quaternion", "double w;double x;double y;double z"},
           {"struct:Rotation3d", "Quaternion q"},
           {"struct:Pose3d", "Translation3d translation;Rotation3d rotation"},
           {"struct:Transform3d", "Translation3d translation;Rotation3d rotation"},
           {"struct:Translation2d", "double x;double y"},
           {"struct:Rotation2d", "double value"},
           {"struct:Pose2d", "Translation2d translation;Rotation2d rotation"},
       }) {
    session.publish_schema(type, "structschema", text);
  }
}

}  // namespace tagd
