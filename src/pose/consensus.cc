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

}  // namespace

std::optional<LayoutPose> find_consensus(const JointProblem& problem) {
  std::vector<JointPoint> points;
  for (const Rigid& start : best_seed(problem)) {
    if (auto point = settle(problem, start)) points.push_back(std::move(*point));
  }
  if (points.empty()) return std::nullopt;
  const bool is_first_best = minimum_at(points.front()).cost <= minimum_at(points.back()).cost;
  const JointPoint& best = is_first_best ? points.front() : points.back();
  const JointPoint& rival = is_first_best ? points.back() : points.front();

  LayoutPose result = {weigh_rivals(minimum_at(best), body_covariance(best), minimum_at(rival)),
                       {}};
  double sum_of_squares = 0;
  for (const Tag& tag : best.tags) {
    result.tags.push_back({tag.sighting->family, tag.sighting->id, tag.dropped, tag.residual_m,
                           tag.residual_px, tag.sighting->minima[0].pose.translation.norm()});
    if (!tag.dropped) sum_of_squares += squared(tag.residual_px);
  }
  const std::ptrdiff_t used = std::ssize(best.tags) - dropped_count(best);
  result.error_px = std::sqrt(sum_of_squares / static_cast<double>(used));
  result.ambiguous |= dropped_count(best) >= used;
  return result;
}

}  // namespace tagd
