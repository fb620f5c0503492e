#include "pose/consensus.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace tagd {
namespace {

using Tag = JointPoint::Tag;

constexpr std::size_t kMaxSeeds = 12;

/// A tag's second pose is not worth a fit if it costs this much more than the first.
constexpr double kHopelessCost = 60;

/// Nor if its discord is this much more, as when it puts one other tag a quarter of its range away.
constexpr double kHopelessDiscord = 5;

/// Tags that the robust fit leaves this far out go all at once, or a wrong layout would take long.
constexpr double kGrossCost = 10 * kMaxTagCost;

/// The body's poses that one tag implies: one, or two.
using Seed = std::vector<Rigid>;

Seed seed_from(const JointProblem& problem, const PlacedView& view, const Sighting& seen) {
  Seed seed;
  for (const Minimum& minimum : seen.minima) {
    if (minimum.cost - seen.minima[0].cost > kHopelessCost) continue;
    const Rigid camera = seen.layout_from_tag * minimum.pose.inverse();
    const Mat3 heading = camera.rotation * view.body_from_camera.rotation.transpose();
    seed.push_back(camera *
                   body_from_camera_at_capture(view, heading, problem.speed.mean).inverse());
  }
  return seed;
}

/// How badly a pose explains where the tags' centres were seen, with little regard for outliers.
double discord(const JointProblem& problem, const Rigid& body) {
  constexpr double kUsualErrorPerRange = 0.02;
  double sum = 0;
  for (const PlacedView& view : problem.views) {
    const Rigid camera =
        body * body_from_camera_at_capture(view, body.rotation, problem.speed.mean);
    for (const Sighting& seen : view.view->sightings) {
      const Vec3& center = seen.minima[0].pose.translation;
      sum += std::log1p((camera * center - seen.layout_from_tag.translation).squaredNorm() /
                        (squared(kUsualErrorPerRange) * center.squaredNorm()));
    }
  }
  return sum;
}

/// Of the tags that look largest, the one that the others agree with best.
Seed best_seed(const JointProblem& problem) {
  std::vector<std::pair<const PlacedView*, const Sighting*>> candidates;
  for (const PlacedView& view : problem.views) {
    for (const Sighting& seen : view.view->sightings) candidates.emplace_back(&view, &seen);
  }
  std::ranges::stable_sort(candidates, {}, [](const auto& candidate) {
    return candidate.second->minima[0].pose.translation.norm() / candidate.second->size_m;
  });
  candidates.resize(std::min(candidates.size(), kMaxSeeds));

  Seed best;
  double least = std::numeric_limits<double>::infinity();
  for (const auto& [view, seen] : candidates) {
    const Seed seed = seed_from(problem, *view, *seen);
    for (const Rigid& body : seed) {
      if (const double value = discord(problem, body); value < least) {
        least = value;
        best = seed;
      }
    }
  }
  std::erase_if(
      best, [&](const Rigid& body) { return discord(problem, body) > least + kHopelessDiscord; });
  return best;
}

std::ptrdiff_t dropped_count(const JointPoint& point) {
  return std::ranges::count(point.tags, true, &Tag::dropped);
}

/// Drops what contradicts the rest most. False if nothing does.
bool drop_outliers(JointPoint& point) {
  if (point.cost <= kMaxTagCost) return false;  // No tag's surprise is more than the whole cost.
  const std::ptrdiff_t used = std::ssize(point.tags) - dropped_count(point);
  Tag* worst = nullptr;
  double most = 0;
  bool has_outlier = false;
  const std::vector<double> values = surprises(point);
  for (std::size_t i = 0; i < values.size(); ++i) {
    Tag& tag = point.tags[i];
    if (tag.dropped) continue;
    const double value = used == 1 ? point.cost : values[i];
    has_outlier |= value > kMaxTagCost;
    // Two tags surprise each other alike, so the one that the fit has left is taken.
    if (const double blame = used == 2 ? tag.cost : value; blame >= most) {
      most = blame;
      worst = &tag;
    }
  }
  if (!has_outlier) return false;
  const bool is_gross = worst->cost > kGrossCost;
  for (Tag& tag : point.tags) tag.dropped |= &tag == worst || (is_gross && tag.cost > kGrossCost);
  return true;
}

/// Tags that are nowhere near where the start puts them would only slow the descent.
JointPoint without_strangers(const JointProblem& problem, JointPoint point) {
  constexpr double kMaxErrorPerRange = 0.5;
  const Rigid& body = point.layout_from_body;
  for (Tag& tag : point.tags) {
    const Rigid camera = body * body_from_camera_at_capture(problem.views[tag.view], body.rotation,
                                                            problem.speed.mean);
    const Vec3& center = tag.sighting->minima[0].pose.translation;
    tag.dropped = (camera * center - tag.sighting->layout_from_tag.translation).norm() >
                  kMaxErrorPerRange * (1 + center.norm());
  }
  return point;
}

/// Takes the effort of finding the outliers, if enough is then left to minimize again.
bool can_afford_a_round(const JointProblem& problem) {
  constexpr int kEffortOfSurprises = 3;
  if (problem.effort == nullptr) return true;
  if (*problem.effort < kEffortOfSurprises + 2) return false;
  *problem.effort -= kEffortOfSurprises;
  return true;
}

std::optional<JointPoint> settle(const JointProblem& problem, const Rigid& start) {
  JointPoint first = starting_point(problem, start);
  if (problem.is_robot) first = without_strangers(problem, std::move(first));
  std::optional<JointPoint> point = minimize(problem, std::move(first));
  while (point) {
    const bool is_last = !can_afford_a_round(problem);
    if (is_last) {
      // The loss has already taken most of their weight.
      for (Tag& tag : point->tags) tag.dropped |= tag.cost > kMaxTagCost;
    } else if (!drop_outliers(*point)) {
      break;
    }
    if (dropped_count(*point) == std::ssize(point->tags)) return std::nullopt;
    if (is_last) break;
    point = minimize(problem, std::move(*point));
  }
  return point;
}

Minimum minimum_at(const JointPoint& point) {
  return {point.layout_from_body,
          point.cost + kMaxTagCost * static_cast<double>(dropped_count(point))};
}

/// None, one or two, with the likelier first.
std::vector<JointPoint> find_minima(const JointProblem& problem) {
  std::vector<JointPoint> points;
  for (const Rigid& start : best_seed(problem)) {
    if (auto point = settle(problem, start)) points.push_back(std::move(*point));
  }
  if (!points.empty() && minimum_at(points.back()).cost < minimum_at(points.front()).cost)
    std::swap(points.front(), points.back());
  return points;
}

double error_px_at(const JointPoint& point) {
  double sum_of_squares = 0;
  for (const Tag& tag : point.tags) sum_of_squares += tag.dropped ? 0 : squared(tag.residual_px);
  return std::sqrt(sum_of_squares /
                   static_cast<double>(std::ssize(point.tags) - dropped_count(point)));
}

/// Adds to an estimate how well the tags agree with it.
LayoutPose with_residuals(const PoseEstimate& estimate, const JointPoint& point) {
  LayoutPose result = {estimate, {}};
  for (const Tag& tag : point.tags) {
    result.tags.push_back({tag.sighting->family, tag.sighting->id, tag.dropped, tag.residual_m,
                           tag.residual_px, tag.sighting->minima[0].pose.translation.norm()});
  }
  result.error_px = error_px_at(point);
  result.ambiguous |= 2 * dropped_count(point) >= std::ssize(point.tags);
  return result;
}

CameraView with_exact_lens(CameraView view) {
  for (Sighting& seen : view.sightings) seen.by_lens_error.setZero();
  return view;
}

/// The nearest minimum for the same tags in another view, or else the point itself.
JointPoint refitted(const JointPoint& point, const CameraView& view) {
  const JointProblem problem = {.views = {{&view, {}}}};
  JointPoint start = starting_point(problem, point.layout_from_body);
  for (std::size_t i = 0; i < start.tags.size(); ++i) start.tags[i].dropped = point.tags[i].dropped;
  return minimize(problem, std::move(start)).value_or(point);
}

/// How the inverse of a pose steps as the pose does.
Mat6 inverse_by_step(const Rigid& pose) {
  const Mat3 back = -pose.rotation.transpose();
  Mat6 slope;
  slope << back, back * cross_matrix(pose.translation), Mat3::Zero(), back;
  return slope;
}

}  // namespace

std::optional<LayoutPose> find_consensus(const JointProblem& problem) {
  const std::vector<JointPoint> points = find_minima(problem);
  if (points.empty()) return std::nullopt;
  const JointPoint& best = points.front();
  return with_residuals(
      weigh_rivals(minimum_at(best), body_covariance(best), minimum_at(points.back())), best);
}

std::optional<BundlePose> find_bundle(const CameraView& view) {
  const std::vector<JointPoint> points = find_minima({.views = {{&view, {}}}});
  if (points.empty()) return std::nullopt;
  // A small target says too little of the lens for its place to follow what it says. So the lens's
  // errors only judge the tags and widen the covariance, as for a single tag.
  const CameraView calibrated = with_exact_lens(view);
  const JointPoint first = refitted(points.front(), calibrated);
  const JointPoint second = points.size() > 1 ? refitted(points.back(), calibrated) : first;

  // The rivals are weighed after the turn: far apart as cameras, they are at one place as bundles.
  const Minimum best = {first.layout_from_body.inverse(), minimum_at(points.front()).cost};
  const Minimum rival = {second.layout_from_body.inverse(), minimum_at(points.back()).cost};
  const Mat6 slope = inverse_by_step(points.front().layout_from_body);
  const Vec6 by_lens = step_between(best.pose, points.front().layout_from_body.inverse());
  const Mat6 covariance =
      slope * body_covariance(points.front()) * slope.transpose() + by_lens * by_lens.transpose();
  LayoutPose found = with_residuals(weigh_rivals(best, covariance, rival), first);
  const TagPose pose = {static_cast<const PoseEstimate&>(found), to_pose(rival.pose),
                        error_px_at(second), points.size() > 1 ? likelihood_ratio(best, rival) : 0};
  return BundlePose{{}, pose, std::move(found.tags)};
}

}  // namespace tagd
