#include "pose/corners.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace tagd {
namespace {

/// About what a detector that fits only the outline achieves on real frames.
constexpr double kDefaultSigmaPx = 0.3;

/// Added to the corners of a tag that is partly hidden: the larger of the two.
constexpr double kHiddenSigmaPx = 0.3;
constexpr double kHiddenSigmaPerDiagonal = 0.003;

}  // namespace

std::optional<ProjectedCorners> project_corners(const LensMap<double>& lens,
                                                const Rigid& camera_from_tag, double size_m) {
  const Vec3 right = camera_from_tag.rotation.col(0) * (size_m / 2);
  const Vec3 down = camera_from_tag.rotation.col(1) * (size_m / 2);
  const std::array<Vec3, 4> arms = {down - right, down + right, right - down, -right - down};
  ProjectedCorners result;
  for (int corner = 0; corner < 4; ++corner) {
    const Vec3& arm = arms[corner];
    const Vec3 point = camera_from_tag.translation + arm;
    const double per_depth = 1 / point.z();
    const LensMap<double>::Vector ray = {point.x() * per_depth, point.y() * per_depth};
    if (!(point.z() > 0) || !lens.reaches(ray)) return std::nullopt;
    LensMap<double>::Jacobian slope;
    const auto pixel = lens.project(ray, slope);
    const auto set_row = [&](int row, double value, double by_x, double by_y) {
      const Vec3 by_point = Vec3(by_x, by_y, -by_x * ray.x - by_y * ray.y) * per_depth;
      result.pixels[row] = value;
      result.by_step.block<1, 3>(row, 0) = by_point;
      result.by_step.block<1, 3>(row, 3) = arm.cross(by_point);
    };
    set_row(2 * corner, pixel.x, slope.by_x.x, slope.by_y.x);
    set_row(2 * corner + 1, pixel.y, slope.by_x.y, slope.by_y.y);
  }
  return result;
}

Mat8 corner_covariance(const Detection& tag) {
  Mat8 covariance(tag.corner_covariance.data());
  if (covariance.trace() == 0) {
    const double sigma_px = tag.corner_sigma_px > 0 ? tag.corner_sigma_px : kDefaultSigmaPx;
    covariance = Mat8::Identity() * squared(sigma_px);
  }
  if (tag.covered || tag.cut_off) {
    const double diagonal_px =
        std::hypot(tag.corners[2].x - tag.corners[0].x, tag.corners[2].y - tag.corners[0].y);
    covariance.diagonal().array() +=
        squared(std::max(kHiddenSigmaPx, kHiddenSigmaPerDiagonal * diagonal_px));
  }
  return covariance;
}

LensEffect lens_effect(const Lens& lens, double sigma_percent, const Vec8& pixels) {
  LensEffect effect;
  for (int row = 0; row < 8; row += 2) {
    const double x = pixels[row] - lens.cx;
    const double y = pixels[row + 1] - lens.cy;
    const double radius_squared = squared(x / lens.fx) + squared(y / lens.fy);
    effect.row(row) << x, lens.fx, 0, x * radius_squared;
    effect.row(row + 1) << y, 0, lens.fy, y * radius_squared;
  }
  return effect * (sigma_percent / 100);
}

std::optional<Mat8> whitener(const Mat8& covariance) {
  const Eigen::LLT<Mat8> factors(covariance);
  if (factors.info() != Eigen::Success || !covariance.allFinite()) return std::nullopt;
  Mat8 result = Mat8::Identity();
  for (int column = 0; column < 8; ++column) factors.matrixL().solveInPlace(result.col(column));
  return result;
}

}  // namespace tagd
