#include "tests/support/synthetic_poses.h"

#include <Eigen/Cholesky>

#include <cmath>

#include "detect/core/lens.h"
#include "pose/rigid.h"

namespace tagd {

Lens wide_lens() {
  return {1280, 800, LensModel::kStandard, 820, 824, 646, 395, {-0.2, 0.06, 5e-4, 3e-4, -0.005}};
}

Layout room_layout() {
  Layout layout;
  for (int id = 0; id < 16; ++id) {
    const int wall = id / 4;
    const double along_m = std::array{-1.9, -1.2, 1.1, 1.8}[id % 4];
    const Pose on_wall =
        pose_from_angles({wall % 2 == 0 ? 4.0 : 3.0, along_m, 0.4 + id % 3 * 0.45}, 0, 0, 180);
    layout.tags.push_back({.id = id,
                           .pose = pose_from_angles({}, 0, 0, 90 * wall).compose(on_wall),
                           .size_m = kTagSizeM});
  }
  return layout;
}

Pose disturbed(const Pose& pose, double sigma_m, double sigma_deg, Random& random) {
  Vec6 step = step_sigmas(sigma_m, radians(sigma_deg));
  for (double& part : step) part *= random.normal();
  return to_pose(stepped(to_rigid(pose), step));
}

Pose random_tag_pose(double min_range_m, double max_range_m, double max_tilt_deg, Random& random) {
  const auto turn = [&](const Vec3& axis, double low_deg, double high_deg) {
    return rotation_by(axis * radians(random.uniform(low_deg, high_deg)));
  };
  Mat3 sight = turn(Vec3::UnitY(), -28, 28);
  sight *= turn(Vec3::UnitX(), -14, 14);
  Mat3 lean = turn(Vec3::UnitZ(), 0, 360);
  lean *= turn(Vec3::UnitX(), 0, max_tilt_deg);
  lean *= turn(Vec3::UnitZ(), 0, 360);
  return to_pose({sight * lean, sight.col(2) * random.uniform(min_range_m, max_range_m)});
}

std::optional<Detection> see_tag(const Lens& lens, const Pose& tag_in_camera, int id) {
  const LensMap<double> map(lens);
  const Rigid pose = to_rigid(tag_in_camera);
  if (pose.rotation.col(2).dot(pose.translation) <= 0) return std::nullopt;
  Detection tag;
  tag.id = id;
  for (int i = 0; i < 4; ++i) {
    const Vec3 point = pose * (Vec3(i == 1 || i == 2 ? 1 : -1, i < 2 ? 1 : -1, 0) * kTagSizeM / 2);
    const LensMap<double>::Vector ray = {point.x() / point.z(), point.y() / point.z()};
    const auto [x, y] = map.project(ray);
    if (point.z() <= 0 || !map.reaches(ray) || x < 0 || y < 0 || x > lens.width ||
        y > lens.height) {
      return std::nullopt;
    }
    tag.corners[i] = {x, y};
  }
  return tag;
}

std::vector<Detection> see_layout(const Lens& lens, const Layout& layout, const Pose& camera) {
  const Rigid camera_from_layout = (to_rigid(camera) * forward_from_optical()).inverse();
  std::vector<Detection> tags;
  for (const LayoutTag& tag : layout.tags) {
    const Rigid pose = camera_from_layout * to_rigid(tag.pose) * facing_from_printed();
    if (pose.rotation.col(2).dot(pose.translation.normalized()) < std::cos(radians(70))) continue;
    if (const auto seen = see_tag(lens, to_pose(pose), tag.id)) tags.push_back(*seen);
  }
  return tags;
}

void add_noise(Detection& tag, double sigma_px, Random& random) {
  for (int i = 0; i < 4; ++i) {
    const double correlation = i % 2 == 0 ? 0.8 : -0.8;
    const double x = sigma_px * random.normal();
    tag.corners[i].x += x;
    tag.corners[i].y +=
        correlation * x + sigma_px * std::sqrt(1 - squared(correlation)) * random.normal();
    double* const block = &tag.corner_covariance[2 * i * 9];
    block[0] = block[9] = squared(sigma_px);
    block[1] = block[8] = correlation * squared(sigma_px);
  }
  tag.corner_sigma_px = sigma_px;
}

double distance_m(const Pose& a, const Pose& b) {
  return step_between(to_rigid(a), to_rigid(b)).head<3>().norm();
}

double angle_deg(const Pose& a, const Pose& b) {
  return step_between(to_rigid(a), to_rigid(b)).tail<3>().norm() / radians(1);
}

double chi_squared(const PoseEstimate& estimate, const Pose& truth) {
  const Vec6 error = step_between(to_rigid(estimate.pose), to_rigid(truth));
  return error.dot(Mat6(estimate.covariance.data()).llt().solve(error));
}

}  // namespace tagd
