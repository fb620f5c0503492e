#pragma once

#include "calibrate/survey/model/adjustment.h"
#include "calibrate/survey/survey_result.h"

namespace tagd {

/// For each tag, its views that are no outliers.
std::vector<std::vector<Sight>> sights_that_fit(Model& model);

/// Over the corners.
double rms_error_px(const Model& model, std::span<const Sight> sights);

/// How well an adjusted model is known.
class Certainty {
 public:
  using CameraMatrix = Eigen::Matrix<double, kCameraUnknowns, kCameraUnknowns>;

  explicit Certainty(Model& model);

  /// The covariance of one camera's unknowns with another's, or with its own.
  [[nodiscard]] CameraMatrix of_cameras(std::size_t one, std::size_t other, Gauge gauge) const;

  /// The covariance of its step. That includes how the whole map may lie.
  [[nodiscard]] Mat6 of_tag(std::size_t tag) const;

  /// The RMS error of its place, if all other tags were known.
  [[nodiscard]] double alone_m(std::size_t tag) const;

 private:
  [[nodiscard]] Eigen::Index first_of_tag(std::size_t tag) const;

  std::size_t camera_count_;
  Eigen::MatrixXd information_;
  Eigen::MatrixXd as_typed_;
  Eigen::MatrixXd free_;
};

/// A value is mostly its prior if its sigma is still more than this: half of what a tape measure
/// leaves, or of a looser prior.
CameraVector open_sigmas(const Model& model, const ModelCamera& camera);

/// Marks what the robot's motion leaves open, and would otherwise only follow the noise. False if
/// that is nothing new.
bool mark_open_values(Model& model);

/// Fewer views leave a tag of the layout where it was typed.
inline constexpr std::size_t kLeastViewsToMove = 3;

/// For a tag that the layout lacks: whether it has one place, which most of its views fit. One on
/// another robot does not.
bool is_mapped(const Model& model, std::size_t tag, std::size_t fitting_views);

/// All but the sentences and the held-out error.
SurveyResult findings_of(Model& model, const Certainty& certainty);

}  // namespace tagd
