#include "draw/projection.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace tagd {
namespace {

double dot(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector3 column(const std::array<Vector3, 3>& matrix, int index) {
  return {matrix[0][index], matrix[1][index], matrix[2][index]};
}

}  // namespace

RigidTransform RigidTransform::shift(const Vector3& translation_m) {
  return {.translation_m = translation_m};
}

RigidTransform RigidTransform::turn(const Vector3& axis, double angle_rad) {
  // Rodrigues' formula.
  const auto [x, y, z] = axis;
  const double c = std::cos(angle_rad);
  const double s = std::sin(angle_rad);
  const double k = 1 - c;
  return {.rotation = {{{k * x * x + c, k * x * y - s * z, k * x * z + s * y},
                        {k * x * y + s * z, k * y * y + c, k * y * z - s * x},
                        {k * x * z - s * y, k * y * z + s * x, k * z * z + c}}}};
}

RigidTransform RigidTransform::of(const Pose& pose) {
  const auto [w, x, y, z] = pose.rotation;
  const double sine = std::hypot(x, y, z);
  if (sine == 0) return shift(pose.translation_m);
  return shift(pose.translation_m) * turn({x / sine, y / sine, z / sine}, 2 * std::atan2(sine, w));
}

RigidTransform RigidTransform::inverse() const {
  RigidTransform turn_back;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 3; ++column)
      turn_back.rotation[row][column] = rotation[column][row];
  }
  return turn_back * shift({-translation_m[0], -translation_m[1], -translation_m[2]});
}

Vector3 RigidTransform::operator*(const Vector3& point_m) const {
  Vector3 moved = translation_m;
  for (int row = 0; row < 3; ++row) moved[row] += dot(rotation[row], point_m);
  return moved;
}

RigidTransform RigidTransform::operator*(const RigidTransform& first) const {
  RigidTransform product = shift(*this * first.translation_m);
  for (int row = 0; row < 3; ++row) {
    for (int index = 0; index < 3; ++index) {
      product.rotation[row][index] = dot(rotation[row], column(first.rotation, index));
    }
  }
  return product;
}

PinholeCamera PinholeCamera::centered(int width, int height, double horizontal_fov_deg) {
  const double half_fov_rad = horizontal_fov_deg * std::numbers::pi / 360;
  return {.focal_px = width / (2 * std::tan(half_fov_rad)),
          .principal_point = {(width - 1) / 2.0, (height - 1) / 2.0}};
}

Vector3 PinholeCamera::unproject(Point pixel, double depth_m) const {
  return {(pixel.x - principal_point.x) * depth_m / focal_px,
          (pixel.y - principal_point.y) * depth_m / focal_px, depth_m};
}

std::optional<Quadrangle> PinholeCamera::project_square(const RigidTransform& camera_from_square,
                                                        double side_m) const {
  if (dot(column(camera_from_square.rotation, 2), camera_from_square.translation_m) <= 0) {
    return std::nullopt;
  }
  const double half = side_m / 2;
  Quadrangle corners = {{{-half, half}, {half, half}, {half, -half}, {-half, -half}}};
  for (Point& corner : corners) {
    const auto [x, y, z] = camera_from_square * Vector3{corner.x, corner.y, 0};
    if (z <= 0) return std::nullopt;
    corner = {principal_point.x + focal_px * x / z, principal_point.y + focal_px * y / z};
  }
  return corners;
}

SquareMap::SquareMap(const Quadrangle& corners) {
  // Three corners fix the map but for g and h, and the fourth gives two equations for those.
  const auto [p01, p11, p10, p00] = corners;
  const Point a = {p10.x - p11.x, p10.y - p11.y};
  const Point b = {p01.x - p11.x, p01.y - p11.y};
  const Point skew = {p00.x - p10.x - b.x, p00.y - p10.y - b.y};
  const double determinant = a.x * b.y - b.x * a.y;
  const double g = (skew.x * b.y - b.x * skew.y) / determinant;
  const double h = (a.x * skew.y - skew.x * a.y) / determinant;
  x_ = {p10.x * (1 + g) - p00.x, p01.x * (1 + h) - p00.x, p00.x};
  y_ = {p10.y * (1 + g) - p00.y, p01.y * (1 + h) - p00.y, p00.y};
  w_ = {g, h, 1};
}

Point SquareMap::at(double u, double v) const {
  const Vector3 point = {u, v, 1};
  return {dot(x_, point) / dot(w_, point), dot(y_, point) / dot(w_, point)};
}

Quadrangle SquareMap::rectangle(double left, double top, double right, double bottom) const {
  return {at(left, bottom), at(right, bottom), at(right, top), at(left, top)};
}

bool SquareMap::is_finite_within(double margin) const {
  const auto least = [&](double slope) { return std::min(-margin * slope, (1 + margin) * slope); };
  return least(w_[0]) + least(w_[1]) + 1 > 0;
}

}  // namespace tagd
