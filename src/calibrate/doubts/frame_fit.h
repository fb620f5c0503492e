#pragma once

#include "calibrate/doubts/setup_check.h"
#include "pose/rigid.h"

namespace tagd {

/// By what share the true focal length and the true size of the tags exceed the typed ones.
using Scales = Eigen::Vector2d;

/// All that one frame says of its camera's pose and of the scales, as a Gaussian.
struct FrameFit {
  std::size_t camera = 0;
  double time_s = 0;
  std::optional<Heading> heading;
  std::uint64_t tags_key = 0;  ///< Frames of the same tags share the errors of their places.

  Scales scales;
  Rigid layout_from_camera;               ///< At those scales, with x forward and z up.
  Eigen::Matrix<double, 6, 2> by_scales;  ///< How it steps with them.
  Mat6 covariance;                        ///< Of its step, if the scales are known.

  // What the tags alone say of the scales: the inverse of a covariance, and that times the mean.
  Eigen::Matrix2d scales_information;
  Scales scales_pull;

  [[nodiscard]] Rigid pose_at(const Scales& other) const {
    return stepped(layout_from_camera, by_scales * (other - scales));
  }
};

/// Nothing if the pose is ambiguous, or if the tags fit at no scales.
std::optional<FrameFit> fit_frame(const Evidence& evidence, const Uncertainty& uncertainty);

/// How the camera is turned in the layout by the frame's other tags, of which there must be one.
Mat3 rotation_without(int id, const Evidence& evidence);

}  // namespace tagd
