#pragma once

#include <optional>

#include "detect/core/lens.h"
#include "pose/rigid.h"
#include "tagd/detection.h"

// A tag's corners as a measurement: eight numbers, x0, y0, x1 ... y3, in pixels.

namespace tagd {

using Vec8 = Eigen::Matrix<double, 8, 1>;
using Mat8 = Eigen::Matrix<double, 8, 8>;

/// How a calibration may be wrong: focal length, principal point in x and y, and radial distortion.
inline constexpr int kLensErrors = 4;
using LensEffect = Eigen::Matrix<double, 8, kLensErrors>;

struct ProjectedCorners {
  Vec8 pixels;
  Eigen::Matrix<double, 8, 6> by_step;  ///< The Jacobian by a step of the tag in the camera.
};

/// Nothing if a corner is behind the camera, or beyond the lens model's reach.
std::optional<ProjectedCorners> project_corners(const LensMap<double>& lens,
                                                const Rigid& camera_from_tag, double size_m);

/// The detection's own covariance or, if it has none, a default; wider if part of the tag is
/// hidden.
Mat8 corner_covariance(const Detection& tag);

/// How far the corners move for one standard deviation of each of the calibration's errors.
LensEffect lens_effect(const Lens& lens, double sigma_percent, const Vec8& pixels);

/// The matrix that turns errors of this covariance into independent ones of variance 1. Nothing
/// unless the covariance is positive definite.
std::optional<Mat8> whitener(const Mat8& covariance);

/// The RMS length of four corners' errors.
inline double rms_px(const Vec8& errors) { return errors.norm() / 2; }

}  // namespace tagd
