#include "pose/planar.h"

#include <algorithm>
#include <cmath>

namespace tagd {
namespace {

using Eigen::Matrix2d;
using Eigen::Vector2d;

double cross(const Vector2d& a, const Vector2d& b) { return a.x() * b.y() - a.y() * b.x(); }

/// The shortest turn from the z axis to a direction of length 1 in front of the camera.
Mat3 turn_towards(const Vec3& direction) {
  const Mat3 skew = cross_matrix(Vec3::UnitZ().cross(direction));
  return Mat3::Identity() + skew + skew * skew / (1 + direction.z());
}

double largest_singular_value(const Matrix2d& m) {
  return (Vector2d(m(0, 0) + m(1, 1), m(1, 0) - m(0, 1)).norm() +
          Vector2d(m(0, 0) - m(1, 1), m(1, 0) + m(0, 1)).norm()) /
         2;
}

}  // namespace

std::optional<std::array<Rigid, 2>> planar_poses(const std::array<Vector2d, 4>& rays,
                                                 double size_m) {
  // The diagonals halve each other in space, so where they cross gives each corner's depth relative
  // to the centre's.
  const Vector2d rising = rays[2] - rays[0];
  const Vector2d falling = rays[3] - rays[1];
  const double area = cross(rising, falling);
  const double along_rising = cross(rays[1] - rays[0], falling) / area;
  const double along_falling = cross(rays[1] - rays[0], rising) / area;
  if (!(area < 0 && along_rising > 0 && along_rising < 1 && along_falling > 0 &&
        along_falling < 1)) {
    return std::nullopt;
  }
  const Vector2d center = rays[0] + along_rising * rising;
  const Vector2d bottom_left = 2 * (1 - along_rising) * (rays[0] - center);
  const Vector2d bottom_right = 2 * (1 - along_falling) * (rays[1] - center);
  Matrix2d ray_by_metre;
  ray_by_metre << (bottom_right - bottom_left) / size_m, (bottom_right + bottom_left) / size_m;

  // Seen along the ray to the centre, that Jacobian is the top left of the rotation, over the
  // depth.
  const Vec3 center_ray(center.x(), center.y(), 1);
  const Mat3 camera_from_sight = turn_towards(center_ray.normalized());
  const Matrix2d ray_by_sight =
      camera_from_sight.topLeftCorner<2, 2>() - center * camera_from_sight.bottomLeftCorner<1, 2>();
  const Matrix2d scaled = ray_by_sight.inverse() * ray_by_metre;
  const double depth_m = 1 / largest_singular_value(scaled);
  const Matrix2d top = scaled * depth_m;

  // The row below makes both columns of length 1 and at right angles, but has either sign.
  const Matrix2d rest = Matrix2d::Identity() - top.transpose() * top;
  const Vector2d below(std::sqrt(std::max(rest(0, 0), 0.0)),
                       std::copysign(std::sqrt(std::max(rest(1, 1), 0.0)), rest(0, 1)));
  const auto pose = [&](double sign) {
    const Vec3 x(top(0, 0), top(1, 0), sign * below.x());
    const Vec3 y(top(0, 1), top(1, 1), sign * below.y());
    Mat3 sight_from_tag;
    sight_from_tag << x, y, x.cross(y);
    return Rigid{camera_from_sight * sight_from_tag, center_ray * depth_m};
  };
  return std::array{pose(1), pose(-1)};
}

}  // namespace tagd
