#pragma once

#include "calibrate/survey/model/model.h"

// How far the model is from each measurement, and how that changes with the unknowns.

namespace tagd {

/// The corners as the model predicts them, less those that were seen.
struct CornerErrors {
  using Slopes = Eigen::Matrix<double, 8, 6>;

  /// For a tag that the camera could not see, they are large and have no slope.
  Vec8 pixels = Vec8::Constant(1e4);
  Slopes by_robot = Slopes::Zero();
  Slopes by_mount = Slopes::Zero();
  Slopes by_tag = Slopes::Zero();
  Eigen::Matrix<double, 8, 3> by_lens = decltype(by_lens)::Zero();
};

/// A hand-held camera is mounted on a robot that rests at the origin.
CornerErrors corner_errors(const TagView& view, const ModelCamera& camera, const Vec3& lens_step,
                           const Vec6& robot, const SteppedPose& mount, const SteppedPose& tag);

/// In pixels, with the frame and the tag in these places.
Vec8 corner_errors(const Model& model, const Sight& sight, const Rigid& layout_from_camera,
                   const Rigid& layout_from_tag);

/// In pixels, as the model stands.
Vec8 corner_errors(const Model& model, const Sight& sight);

/// Turns errors in pixels into standard deviations.
Mat8 corner_whitener(const TagView& view, const Noise& noise);

/// Whether the errors are too large for noise.
bool is_outlier(const Model& model, const Sight& sight);

/// The robot's motion as the odometry should have reported it, less what it did report, in the
/// standard deviations of a usual robot.
struct StepErrors {
  Vec3 errors;
  Eigen::Matrix<double, 3, 6> by_start;
  Eigen::Matrix<double, 3, 6> by_end;
  Mat3 by_odometry;
};

StepErrors step_errors(const OdometryStep& step, const Vec6& start, const Vec6& end,
                       const Vec3& odometry_step);

}  // namespace tagd
