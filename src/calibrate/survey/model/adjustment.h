#pragma once

#include "calibrate/survey/model/model.h"

namespace tagd {

enum class Scope : std::uint8_t {
  kEverything,
  kWithoutHeldOutFrames,
  kOnlyWhereFramesWereTaken,
};

/// Moves the unknowns of the placed frames and tags to the nearest minimum.
void adjust(Model& model, Scope scope = Scope::kEverything);

using CameraVector = Eigen::Matrix<double, kCameraUnknowns, 1>;

/// What was known before the survey.
CameraVector prior_sigmas(const Model& model, const ModelCamera& camera);

/// Whether what the model calls open is held, or has only its prior.
enum class Gauge : std::uint8_t { kAsTyped, kFree };

/// The inverse of the covariance of all cameras' unknowns, and then of all tags' steps. It is
/// cautious, since a real error repeats from frame to frame.
Eigen::MatrixXd information_of(Model& model, Gauge gauge);

}  // namespace tagd
