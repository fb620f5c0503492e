#include "pose/tag_fit.h"

#include <Eigen/Cholesky>

#include <algorithm>

#include "pose/descent.h"
#include "pose/planar.h"

namespace tagd {
namespace {

constexpr int kMaxTagMoves = 12;

/// Eight numbers less six unknowns: 99% of honest fits cost less. One that costs more shows that
/// the corners are worse than they claim, as on a bent tag, and their noise is scaled to match.
constexpr double kMaxHonestCost = 9.21;

struct Measurement {
  const LensMap<double>& map;
  double size_m;
  const Vec8& pixels;
  const Mat8& whitener;
};

struct Trial {
  Rigid pose;
  ProjectedCorners corners;
  Eigen::Matrix<double, 8, 6> whitened_by_step;
  /// Not default-constructed: Eigen leaves such a one with an unset status, which a copy reads.
  Eigen::LLT<Mat6> information{Mat6::Identity()};
  Vec6 step;
  double cost = 0;
  double gain = 0;
};

std::optional<Trial> try_pose(const Measurement& seen, const Rigid& pose) {
  const std::optional<ProjectedCorners> corners = project_corners(seen.map, pose, seen.size_m);
  if (!corners) return std::nullopt;
  Trial trial;
  trial.pose = pose;
  trial.corners = *corners;
  const auto& jacobian = trial.whitened_by_step = seen.whitener.lazyProduct(corners->by_step);
  trial.information.compute(jacobian.transpose().lazyProduct(jacobian));
  if (trial.information.info() != Eigen::Success) return std::nullopt;
  const Vec8 errors = seen.whitener.lazyProduct(Vec8(seen.pixels - corners->pixels));
  const Vec6 pull = jacobian.transpose().lazyProduct(errors);
  trial.step = trial.information.solve(pull);
  trial.cost = errors.squaredNorm();
  trial.gain = trial.step.dot(pull);
  return trial;
}

std::optional<Trial> refine(const Measurement& seen, const Rigid& start) {
  const std::optional<Trial> first = try_pose(seen, start);
  if (!first) return std::nullopt;
  return descend(*first, kMaxTagMoves, [&](const Trial& from, double share) {
    return try_pose(seen, stepped(from.pose, share * from.step));
  });
}

/// From the corners' noise, scaled by `misfit`, and from the calibration's errors.
Mat6 pose_covariance(const Trial& best, double misfit, const LensEffect& whitened_by_lens_error) {
  Mat6 from_noise;
  for (int i = 0; i < 6; ++i) from_noise.col(i) = best.information.solve(Vec6(Vec6::Unit(i)));
  using StepByLensError = Eigen::Matrix<double, 6, kLensErrors>;
  const StepByLensError pull =
      best.whitened_by_step.transpose().lazyProduct(whitened_by_lens_error);
  const StepByLensError shift = from_noise.lazyProduct(pull);
  return misfit * from_noise + shift.lazyProduct(shift.transpose());
}

}  // namespace

std::variant<TagFit, PoseStatus> fit_tag(const Detection& tag, double size_m, const Lens& lens,
                                         const LensMap<double>& map,
                                         const Uncertainty& uncertainty) {
  TagFit fit;
  fit.size_m = size_m;
  std::array<Eigen::Vector2d, 4> rays;
  for (int i = 0; i < 4; ++i) {
    const auto [x, y] = tag.corners[i];
    LensMap<double>::Vector ray;
    if (!map.unproject({x, y}, ray)) return PoseStatus::kOutsideLens;
    rays[i] = {ray.x, ray.y};
    fit.pixels.segment<2>(2 * i) << x, y;
  }
  fit.noise = corner_covariance(tag);
  fit.noise.diagonal().array() += squared(uncertainty.lens_sigma_px);
  const std::optional<std::array<Rigid, 2>> starts = planar_poses(rays, size_m);
  const std::optional<Mat8> whiten = whitener(fit.noise);
  if (!starts) return PoseStatus::kNotASquare;
  if (!whiten) return PoseStatus::kBadCovariance;

  const Measurement seen = {map, size_m, fit.pixels, *whiten};
  const std::optional<Trial> one = refine(seen, (*starts)[0]);
  const std::optional<Trial> other = refine(seen, (*starts)[1]);
  if (!one && !other) return PoseStatus::kNoFit;
  const bool is_one_best = one && (!other || one->cost <= other->cost);
  const Trial& best = is_one_best ? *one : *other;
  const Trial& rival = !one || !other ? best : is_one_best ? *other : *one;

  const double misfit = std::max(1.0, best.cost / kMaxHonestCost);
  fit.noise *= misfit;
  fit.minima = {{{best.pose, best.cost / misfit}, {rival.pose, rival.cost / misfit}}};
  fit.by_step = best.corners.by_step;
  fit.by_lens_error = lens_effect(lens, uncertainty.lens_sigma_percent, fit.pixels);
  const Mat6 covariance = pose_covariance(best, misfit, whiten->lazyProduct(fit.by_lens_error));
  if (!covariance.allFinite()) return PoseStatus::kNoFit;

  fit.result = {weigh_rivals(fit.minima[0], covariance, fit.minima[1]), to_pose(rival.pose),
                rms_px(fit.pixels - rival.corners.pixels),
                likelihood_ratio(fit.minima[0], fit.minima[1])};
  fit.result.error_px = rms_px(fit.pixels - best.corners.pixels);
  return fit;
}

}  // namespace tagd
