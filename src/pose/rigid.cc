#include "pose/rigid.h"

namespace tagd {

Rigid to_rigid(const Pose& pose) {
  const auto [w, x, y, z] = pose.rotation;
  return {Eigen::Quaterniond(w, x, y, z).normalized().toRotationMatrix(),
          Vec3(pose.translation_m.data())};
}

Pose to_pose(const Rigid& rigid) {
  Eigen::Quaterniond q = Eigen::Quaterniond(rigid.rotation).normalized();
  if (q.w() < 0) q.coeffs() *= -1;
  const Vec3& t = rigid.translation;
  return {{t.x(), t.y(), t.z()}, {q.w(), q.x(), q.y(), q.z()}};
}

Pose Pose::compose(const Pose& child) const { return to_pose(to_rigid(*this) * to_rigid(child)); }

Pose Pose::inverse() const { return to_pose(to_rigid(*this).inverse()); }

std::array<double, 3> Pose::transform(const std::array<double, 3>& point_m) const {
  const Vec3 moved = to_rigid(*this) * Vec3(point_m.data());
  return {moved.x(), moved.y(), moved.z()};
}

Pose pose_from_angles(const std::array<double, 3>& translation_m, double roll_deg, double pitch_deg,
                      double yaw_deg) {
  return to_pose({rotation_by({0, 0, radians(yaw_deg)}) * rotation_by({0, radians(pitch_deg), 0}) *
                      rotation_by({radians(roll_deg), 0, 0}),
                  Vec3(translation_m.data())});
}

Rigid forward_from_optical() { return {Mat3{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}}}; }

Rigid facing_from_printed() { return {Mat3{{0, 0, -1}, {1, 0, 0}, {0, -1, 0}}}; }

Mat3 cross_matrix(const Vec3& a) {
  return Mat3{{0, -a.z(), a.y()}, {a.z(), 0, -a.x()}, {-a.y(), a.x(), 0}};
}

Mat3 rotation_by(const Vec3& turn) {
  const double angle_rad = turn.norm();
  if (angle_rad == 0) return Mat3::Identity();
  return Eigen::AngleAxisd(angle_rad, turn / angle_rad).toRotationMatrix();
}

Mat3 turn_by_change(const Vec3& turn) {
  const double angle_rad = std::max(turn.norm(), 1e-4);
  const Mat3 cross = cross_matrix(turn / angle_rad);
  return Mat3::Identity() + (1 - std::cos(angle_rad)) / angle_rad * cross +
         (1 - std::sin(angle_rad) / angle_rad) * cross * cross;
}

Rigid stepped(const Rigid& pose, const Vec6& step) {
  return {rotation_by(step.tail<3>()) * pose.rotation, pose.translation + step.head<3>()};
}

Vec6 step_between(const Rigid& from, const Rigid& to) {
  const Eigen::AngleAxisd turn(Mat3(to.rotation * from.rotation.transpose()));
  Vec6 step;
  step << to.translation - from.translation, turn.angle() * turn.axis();
  return step;
}

Vec6 step_sigmas(double shift_m, double turn_rad) {
  return Vec6(shift_m, shift_m, shift_m, turn_rad, turn_rad, turn_rad);
}

Vec6 step_sigmas(const PoseSigma& sigma) {
  return step_sigmas(sigma.shift_m, radians(sigma.turn_deg));
}

Vec3 angles_of(const Mat3& rotation) {
  // The roll follows from the yaw, so that the two agree even when x points straight up or down.
  const double yaw_rad = std::atan2(rotation(1, 0), rotation(0, 0));
  const Mat3 rest = rotation_by({0, 0, -yaw_rad}) * rotation;
  return {std::atan2(-rest(1, 2), rest(1, 1)), std::atan2(-rest(2, 0), rest(0, 0)), yaw_rad};
}

}  // namespace tagd
