#pragma once

#include <array>
#include <optional>

#include "tagd/detection.h"
#include "tagd/pose.h"

namespace tagd {

/// Four corners in order around a convex shape. For a tag, the order is that of Detection.
using Quadrangle = std::array<Point, 4>;

using Vector3 = std::array<double, 3>;

/// Takes points from a child frame into its parent frame. `a * b` applies b first.
struct RigidTransform {
  std::array<Vector3, 3> rotation = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  ///< By rows.
  Vector3 translation_m = {};

  static RigidTransform shift(const Vector3& translation_m);
  /// Right-handed, about an axis of length 1.
  static RigidTransform turn(const Vector3& axis, double angle_rad);
  static RigidTransform of(const Pose& pose);

  [[nodiscard]] RigidTransform inverse() const;
  Vector3 operator*(const Vector3& point_m) const;
  RigidTransform operator*(const RigidTransform& first) const;
};

/// Looks along z, with x right and y down.
struct PinholeCamera {
  double focal_px = 0;
  Point principal_point;

  /// A camera whose axis meets the middle of the frame.
  static PinholeCamera centered(int width, int height, double horizontal_fov_deg);

  /// The point at this depth that a pixel sees.
  [[nodiscard]] Vector3 unproject(Point pixel, double depth_m) const;

  /// The corners of a square around the origin of a tag's frame (x right, y down, z into it).
  /// Nothing if the camera sees its back, or a corner is not in front of the camera.
  [[nodiscard]] std::optional<Quadrangle> project_square(const RigidTransform& camera_from_square,
                                                         double side_m) const;
};

/// The perspective map that takes the unit square, with (0, 0) at its top left, onto a tag.
class SquareMap {
 public:
  explicit SquareMap(const Quadrangle& corners);

  [[nodiscard]] Point at(double u, double v) const;

  /// The image of a rectangle, with its corners in the order of a tag's.
  [[nodiscard]] Quadrangle rectangle(double left, double top, double right, double bottom) const;

  /// Whether the square, grown by this much on each side, stays on this side of the horizon.
  [[nodiscard]] bool is_finite_within(double margin) const;

 private:
  /// The coefficients of u, v and 1.
  Vector3 x_{};
  Vector3 y_{};
  Vector3 w_{};
};

}  // namespace tagd
