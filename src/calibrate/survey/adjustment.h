#pragma once

#include "calibrate/survey/model.h"

namespace tagd {

enum class Scope : std::uint8_t {
  kEverything,
  kWithoutHeldOutFrames,
  kOnlyWhereFramesWereTaken,
};

/// Moves the unknowns of the placed frames and tags to the nearest minimum.
void adjust(Model& model, Scope scope = Scope::kEverything);

/// Of a camera's mount, lens and delay, in that order.
inline constexpr int kCameraUnknowns = 10;
using CameraVector = Eigen::Matrix<double, kCameraUnknowns, 1>;

/// What was known before the survey.
CameraVector prior_sigmas(const Model& model, const ModelCamera& camera);

/// Without odometry, all cameras together can slide over the robot, turn about it, and be late.
enum class Gauge : std::uint8_t { kAsTyped, kFree };

/// The inverse of the covariance of all cameras' unknowns, and then of all tags' steps. It is
/// cautious, since a real error repeats from frame to frame.
Eigen::MatrixXd information_of(Model& model, Gauge gauge);

}  // namespace tagd
