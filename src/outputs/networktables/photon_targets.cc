#include "outputs/networktables/photon_targets.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "formats/wpilib/wpilib.h"

namespace tagd {
namespace {

using Quad = std::array<Point, 4>;

constexpr double kDegreesPerRad = 180 / std::numbers::pi;
constexpr double kHalfPixel = 0.5;
constexpr int kPhotonCoefficients = 8;

/// What PhotonVision takes an uncalibrated camera to have.
constexpr double kUsualDiagonalViewDeg = 70;

Lens lens_of(const FrameReport& report) {
  if (report.lens) return *report.lens;
  const double focal_px = std::hypot(report.width, report.height) / 2 /
                          std::tan(kUsualDiagonalViewDeg / 2 / kDegreesPerRad);
  return {report.width,
          report.height,
          LensModel::kStandard,
          focal_px,
          focal_px,
          (report.width - 1) / 2.0,
          (report.height - 1) / 2.0};
}

double area_px(const Quad& q) {
  return std::abs((q[2].x - q[0].x) * (q[3].y - q[1].y) - (q[2].y - q[0].y) * (q[3].x - q[1].x)) /
         2;
}

/// The smallest lies along one of the quad's sides.
Quad enclosing_rectangle(const Quad& quad) {
  Quad best = quad;
  double least_area = std::numeric_limits<double>::infinity();
  for (int i = 0; i < 4; ++i) {
    const Point side = {quad[(i + 1) % 4].x - quad[i].x, quad[(i + 1) % 4].y - quad[i].y};
    const double length = std::hypot(side.x, side.y);
    const Point unit = {side.x / length, side.y / length};
    std::array<double, 4> along;
    std::array<double, 4> across;
    for (int k = 0; k < 4; ++k) {
      along[k] = quad[k].x * unit.x + quad[k].y * unit.y;
      across[k] = quad[k].y * unit.x - quad[k].x * unit.y;
    }
    const auto [u0, u1] = std::ranges::minmax(along);
    const auto [v0, v1] = std::ranges::minmax(across);
    if (!((u1 - u0) * (v1 - v0) < least_area)) continue;
    least_area = (u1 - u0) * (v1 - v0);
    const auto at = [&](double u, double v) {
      return Point{u * unit.x - v * unit.y, u * unit.y + v * unit.x};
    };
    best = {at(u0, v0), at(u1, v0), at(u1, v1), at(u0, v1)};
  }
  return best;
}

/// PhotonLib's thresholds, such as 0.2, are for a ratio of sums of squares. Where there is only one
/// solution, libapriltag's second error is infinite.
double ambiguity_of(const TagPose& tag) {
  constexpr double kSameRotation = 0.99996;  // The cosine of half of a degree.
  double cosine = 0;
  for (int i = 0; i < 4; ++i) cosine += tag.pose.rotation[i] * tag.alternative.rotation[i];
  if (std::abs(cosine) > kSameRotation) return tag.ambiguous ? 1 : 0;
  if (tag.error_px >= tag.alternative_error_px) return 1;
  return squared(tag.error_px / tag.alternative_error_px);
}

}  // namespace

PhotonView::PhotonView(const FrameReport& report)
    : is_calibrated_(report.lens.has_value()),
      lens_(lens_of(report)),
      map_(lens_),
      straightens_(lens_.model == LensModel::kFisheye ||
                   std::any_of(lens_.coefficients.begin() + kPhotonCoefficients,
                               lens_.coefficients.end(), [](double k) { return k != 0; })) {}

bool PhotonView::suits(const FrameReport& report) const {
  return is_calibrated_ == report.lens.has_value() && lens_ == lens_of(report);
}

std::vector<double> PhotonView::intrinsics() const {
  if (!is_calibrated_) return {};
  return {lens_.fx, 0, lens_.cx + kHalfPixel, 0, lens_.fy, lens_.cy + kHalfPixel, 0, 0, 1};
}

std::vector<double> PhotonView::distortion() const {
  std::vector<double> coefficients(is_calibrated_ ? kPhotonCoefficients : 0);
  if (!straightens_)
    std::copy_n(lens_.coefficients.begin(), coefficients.size(), coefficients.begin());
  return coefficients;
}

std::vector<PhotonTarget> PhotonView::targets(const FrameReport& report) const {
  const std::vector<Detection>& tags = report.result.detections;
  std::vector<std::pair<double, std::size_t>> by_area;
  for (std::size_t i = 0; i < tags.size(); ++i) {
    if (std::ranges::count(report.unusable_ids, tags[i].id) > 0) continue;
    by_area.emplace_back(area_px(tags[i].corners), i);
  }
  std::ranges::sort(by_area, std::greater());
  by_area.resize(std::min(by_area.size(), kMaxPhotonTargets));

  std::vector<PhotonTarget> targets;
  targets.reserve(by_area.size());
  for (const auto& [area, i] : by_area) {
    const Point ray = ray_of(tags[i].center);
    const double yaw_rad = std::atan(ray.x);
    PhotonTarget target = {.id = tags[i].id,
                           .yaw_deg = kDegreesPerRad * yaw_rad,
                           .pitch_deg = kDegreesPerRad * std::atan(-ray.y * std::cos(yaw_rad)),
                           .area_percent = 100 * area / report.width / report.height,
                           .center = to_photon(tags[i].center)};
    for (int k = 0; k < 4; ++k) target.corners[k] = to_photon(tags[i].corners[k]);
    target.enclosing_rectangle = enclosing_rectangle(target.corners);
    if (const TagPose* pose = report.pose_of(i)) {
      target.best = camera_to_tag(pose->pose);
      target.alternative = camera_to_tag(pose->alternative);
      target.ambiguity = ambiguity_of(*pose);
    }
    targets.push_back(target);
  }
  return targets;
}

/// Past where the lens model folds, the ray that comes nearest.
Point PhotonView::ray_of(Point pixel) const {
  LensMap<double>::Vector ray;
  map_.unproject({pixel.x, pixel.y}, ray);
  return {ray.x, ray.y};
}

Point PhotonView::to_photon(Point pixel) const {
  if (straightens_) {
    const Point ray = ray_of(pixel);
    pixel = {lens_.fx * ray.x + lens_.cx, lens_.fy * ray.y + lens_.cy};
  }
  return {pixel.x + kHalfPixel, pixel.y + kHalfPixel};
}

}  // namespace tagd
