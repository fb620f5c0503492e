#include "formats/wpilib/wpilib.h"

#include <cmath>

namespace tagd {

Pose camera_to_tag(const Pose& optical) {
  const auto [right, down, forward] = optical.translation_m;
  // Both changes of axes are made of quarter turns, so together they only shuffle the quaternion.
  const auto [w, x, y, z] = optical.rotation;
  return {{forward, -right, -down}, {y, -x, -z, w}};
}

double yaw_rad(const Pose& pose) {
  const auto [w, x, y, z] = pose.rotation;
  return std::atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
}

std::string struct_of(const Pose& pose) {
  ByteWriter bytes;
  for (const double length_m : pose.translation_m) bytes.number<double>(length_m);
  for (const double part : pose.rotation) bytes.number<double>(part);
  return bytes.take();
}

}  // namespace tagd
