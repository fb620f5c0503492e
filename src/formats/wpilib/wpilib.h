#pragma once

#include <bit>
#include <string>
#include <type_traits>

#include "outputs/networktables/nt_session.h"
#include "tagd/pose.h"

// WPILib's axes, and its structs: little-endian, and without padding.

namespace tagd {

/// From a TagPose's axes to a camera with x forward, y left and z up, and a tag with x out of its
/// face and z up.
Pose camera_to_tag(const Pose& optical);

/// Where `child` is in the frame that `parent` is given in.
Pose placed_in(const Pose& parent, const Pose& child);

/// Of the x axis, seen from above.
double yaw_rad(const Pose& pose);

class StructBytes {
 public:
  static_assert(std::endian::native == std::endian::little);

  template <typename Number>
  StructBytes& put(std::type_identity_t<Number> value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    return *this;
  }

  /// A Pose3d or a Transform3d.
  StructBytes& put(const Pose& pose) {
    for (const double length_m : pose.translation_m) put<double>(length_m);
    for (const double part : pose.rotation) put<double>(part);
    return *this;
  }

  [[nodiscard]] NtBytes value() const { return {bytes_}; }

 private:
  std::string bytes_;
};

/// Of the poses, the transforms and their parts.
void publish_wpilib_schemas(NtSession& session);

}  // namespace tagd
