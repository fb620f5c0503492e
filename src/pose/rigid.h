#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <numbers>

#include "tagd/pose.h"

namespace tagd {

using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Vec6 = Eigen::Matrix<double, 6, 1>;
using Mat6 = Eigen::Matrix<double, 6, 6>;

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

constexpr double degrees(double angle_rad) { return angle_rad * 180 / std::numbers::pi; }

/// Takes points from a child frame into its parent, so `a_from_b * b_from_c` is `a_from_c`.
struct Rigid {
  Mat3 rotation = Mat3::Identity();
  Vec3 translation = Vec3::Zero();

  Vec3 operator*(const Vec3& point) const { return rotation * point + translation; }
  Rigid operator*(const Rigid& first) const {
    return {rotation * first.rotation, *this * first.translation};
  }
  [[nodiscard]] Rigid inverse() const {
    return {rotation.transpose(), -(rotation.transpose() * translation)};
  }
};

Rigid to_rigid(const Pose& pose);
Pose to_pose(const Rigid& rigid);  ///< With w not negative.

/// From a camera's optical axes (x right, y down, z forward) to x forward, y left, z up.
Rigid forward_from_optical();

/// From a tag's axes in a picture (x right, y down, z into it) to those that it has in a layout.
Rigid facing_from_printed();

/// cross_matrix(a) * b is a x b.
Mat3 cross_matrix(const Vec3& a);

/// About the vector, by its length in radians.
Mat3 rotation_by(const Vec3& turn);

/// How rotation_by(turn) turns about the parent's axes as `turn` changes.
Mat3 turn_by_change(const Vec3& turn);

/// A step is what covariances are about: a shift, then a turn about the child's origin, both along
/// the parent's axes.
Rigid stepped(const Rigid& pose, const Vec6& step);
Vec6 step_between(const Rigid& from, const Rigid& to);

/// A step's standard deviations, if they are the same in all directions.
Vec6 step_sigmas(double shift_m, double turn_rad);
Vec6 step_sigmas(const PoseSigma& sigma);

/// Roll, pitch and yaw in radians, as pose_from_angles takes them.
Vec3 angles_of(const Mat3& rotation);

}  // namespace tagd
