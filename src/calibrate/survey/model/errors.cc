#include "calibrate/survey/model/errors.h"

namespace tagd {
namespace {

/// Eight errors of pure noise exceed 40 once in 300,000. Real ones have longer tails.
constexpr double kMaxCost = 100;

/// As turn_by_change, for a robot's roll, pitch and yaw.
Mat3 turn_by_angles(const Vec6& place, const Mat3& rotation) {
  Mat3 axes;
  axes << rotation.col(0), Vec3(-std::sin(place[5]), std::cos(place[5]), 0), Vec3::UnitZ();
  return axes;
}

}  // namespace

CornerErrors corner_errors(const TagView& view, const ModelCamera& camera, const Vec3& lens_step,
                           const Vec6& robot, const SteppedPose& mount, const SteppedPose& tag) {
  const Rigid body = rigid_of(robot);
  const Rigid eye = body * mount.pose() * forward_from_optical();
  const Rigid print = tag.pose() * facing_from_printed();
  const auto corners = project_corners(camera.typed_map, eye.inverse() * print, view.size_m);
  CornerErrors result;
  if (!corners) return result;

  const Eigen::Vector2d center(camera.typed->lens.cx, camera.typed->lens.cy);
  for (Eigen::Index i = 0; i < 4; ++i) {
    const Point& seen = view.detection.corners.at(i);
    const Eigen::Vector2d pixel = corners->pixels.segment<2>(2 * i);
    result.by_lens.middleRows<2>(2 * i) << pixel - center, Eigen::Matrix2d::Identity();
    result.pixels.segment<2>(2 * i) = pixel - Eigen::Vector2d(seen.x, seen.y);
  }
  result.pixels += result.by_lens * lens_step;

  using Half = Eigen::Matrix<double, 8, 3>;
  const Mat3 into_eye = (1 + lens_step[0]) * eye.rotation.transpose();
  const Half by_shift = corners->by_step.leftCols<3>() * into_eye;
  const Half by_turn = corners->by_step.rightCols<3>() * into_eye;
  // To turn the camera about a point is to swing the tag about it the other way.
  const auto by_swing = [&](const Vec3& pivot) -> Half {
    return by_shift * cross_matrix(print.translation - pivot) - by_turn;
  };
  result.by_tag << by_shift, by_turn * turn_by_change(tag.step.tail<3>());
  result.by_robot << -by_shift, by_swing(body.translation) * turn_by_angles(robot, body.rotation);
  result.by_mount << -by_shift * body.rotation,
      by_swing(eye.translation) * (body.rotation * turn_by_change(mount.step.tail<3>()));
  return result;
}

Vec8 corner_errors(const Model& model, const Sight& sight, const Rigid& layout_from_camera,
                   const Rigid& layout_from_tag) {
  const ModelCamera& camera = model.camera_of(*sight.frame);
  return corner_errors(*sight.view->seen, camera, camera.lens_step, Vec6::Zero(),
                       {layout_from_camera}, {layout_from_tag})
      .pixels;
}

Vec8 corner_errors(const Model& model, const Sight& sight) {
  return corner_errors(model, sight, model.layout_from_camera(*sight.frame),
                       model.tags[sight.view->tag].place.pose());
}

Mat8 corner_whitener(const TagView& view, const Noise& noise) {
  const Mat8 floor = Mat8::Identity() * squared(noise.corner_px);
  return whitener(corner_covariance(view.detection) + floor).value_or(Mat8::Zero());
}

bool is_outlier(const Model& model, const Sight& sight) {
  const Vec8 errors = corner_whitener(*sight.view->seen, model.noise) * corner_errors(model, sight);
  return errors.squaredNorm() > kMaxCost;
}

StepErrors step_errors(const OdometryStep& step, const Vec6& start, const Vec6& end,
                       const Vec3& odometry_step) {
  // Wheels slip in proportion to the distance and to the turn. A gyro only jitters.
  const double sigma_m = std::hypot(0.02 * step.usual_m, 0.004 * step.motion[2], 1e-4);
  const Eigen::DiagonalMatrix<double, 3> whiten(1 / sigma_m, 1 / sigma_m, 1 / 0.0004);

  const Mat3 into_robot = rotation_by({0, 0, -(start[5] + end[5]) / 2});
  const Vec3 moved = into_robot * Vec3(end[0] - start[0], end[1] - start[1], end[5] - start[5]);
  const Mat3 by_odometry{
      {moved[0], 0, 0}, {moved[1], 0, 0}, {0, moved[2], step.to_s - step.from_s}};

  const Vec3 gain = Vec3::Ones() + Vec3(odometry_step[0], odometry_step[0], odometry_step[1]);
  const auto slopes = [&](double sign) {
    Eigen::Matrix<double, 3, 6> by_place = decltype(by_place)::Zero();
    by_place.leftCols<2>() = sign * into_robot.leftCols<2>();
    by_place.col(5) = Vec3(moved[1] / 2, -moved[0] / 2, sign);
    return decltype(by_place)(whiten * (gain.asDiagonal() * by_place));
  };
  return {.errors = whiten * (moved + by_odometry * odometry_step - step.motion),
          .by_start = slopes(-1),
          .by_end = slopes(1),
          .by_odometry = whiten * by_odometry};
}

}  // namespace tagd
