#include "calibrate/survey/odometry_match.h"

#include <complex>

#include "base/text.h"
#include "pose/motion.h"

namespace tagd {
namespace {

using Planar = std::complex<double>;

/// A camera is not later than this, so a greater lead means another clock.
constexpr double kMaxLeadS = 0.5;

// Of the motion's square, how much may stay unexplained: as the odometry is given, and in any other
// reading, among which there is more room for chance.
constexpr double kMaxPlainMisfit = 0.15;
constexpr double kMaxOtherMisfit = 0.02;

constexpr double kMinStepS = 0.015;
constexpr double kMaxStepS = 0.25;

/// What the odometry's numbers may mean.
struct Reading {
  double yaw_unit_rad = 1;
  const char* yaw_unit = nullptr;
  bool is_mirrored = false;
};

/// From one time to another, as the robot faced at the first.
struct Leg {
  double from_s;
  double to_s;
  Planar shift;
  double turn_rad;
};

/// The odometry without its jumps, which a robot makes when its pose is reset.
class Track {
 public:
  struct Point {
    double time_s;  ///< From the first.
    Planar place;
    double yaw_rad;
    bool follows_jump = false;
  };

  Track(const Odometry& odometry, const Reading& reading) {
    constexpr double kMaxTurnRad = 1.5;
    const double sign = reading.is_mirrored ? -1 : 1;
    const auto shift_to = [&](std::size_t i) {
      return Planar(odometry[i].x_m - odometry[i - 1].x_m,
                    sign * (odometry[i].y_m - odometry[i - 1].y_m));
    };
    std::vector<double> lengths;
    for (std::size_t i = 1; i < odometry.size(); ++i) {
      if (std::abs(shift_to(i)) > 0) lengths.push_back(std::abs(shift_to(i)));
    }
    std::ranges::sort(lengths);
    const double max_length = lengths.empty() ? 0 : 10 * lengths[lengths.size() * 49 / 50];

    const double unit_rad = sign * reading.yaw_unit_rad;
    points_.push_back({0, {}, 0});
    for (std::size_t i = 1; i < odometry.size(); ++i) {
      const double turn_rad = wrapped(unit_rad * (odometry[i].yaw_rad - odometry[i - 1].yaw_rad));
      Point point = points_.back();
      point.time_s = seconds_between(odometry[0].time.count(), odometry[i].time.count());
      point.follows_jump = std::abs(shift_to(i)) > max_length || std::abs(turn_rad) > kMaxTurnRad;
      if (!point.follows_jump) {
        point.place +=
            shift_to(i) * std::polar(1.0, point.yaw_rad - unit_rad * odometry[i - 1].yaw_rad);
        point.yaw_rad += turn_rad;
      }
      points_.push_back(point);
    }
  }

  [[nodiscard]] const std::vector<Point>& points() const { return points_; }

  [[nodiscard]] std::optional<Point> at(double time_s) const {
    const auto after = std::ranges::upper_bound(points_, time_s, {}, &Point::time_s);
    if (after == points_.begin() || after == points_.end()) return std::nullopt;
    const Point& before = after[-1];
    const double share = (time_s - before.time_s) / (after->time_s - before.time_s);
    return Point{time_s, before.place + share * (after->place - before.place),
                 std::lerp(before.yaw_rad, after->yaw_rad, share)};
  }

 private:
  std::vector<Point> points_;
};

/// Some that are long enough to stand out from the places' errors.
std::vector<Leg> legs_of(std::span<const RoughPlace> places) {
  constexpr std::size_t kMaxLegs = 100;
  constexpr double kMaxLegS = 3;
  std::vector<Leg> legs;
  for (std::size_t i = 0; i < places.size(); i += places.size() / (4 * kMaxLegs) + 1) {
    const auto& [from_s, from] = places[i];
    for (const auto& [to_s, to] : places.subspan(i)) {
      const Leg leg = {from_s, to_s,
                       Planar(to[0] - from[0], to[1] - from[1]) * std::polar(1.0, -from[5]),
                       wrapped(to[5] - from[5])};
      const double length = std::hypot(std::abs(leg.shift), leg.turn_rad);
      if (length < 1 && to_s - from_s < kMaxLegS / 2) continue;
      if (length > 0.15 && to_s - from_s < kMaxLegS) legs.push_back(leg);
      break;
    }
  }
  std::vector<Leg> some;
  for (std::size_t i = 0; i < legs.size(); i += legs.size() / kMaxLegs + 1) some.push_back(legs[i]);
  return some;
}

struct Fit {
  double score = 1e9;  ///< The misfit, and a little for each leg that the odometry does not cover.
  double misfit = 1;
  double offset_s = 0;  ///< From the places' times to the track's.
  Planar gain = 1;      ///< From the track's shifts to the places'.
  Reading reading = {};
};

/// A radian counts as much as a metre. The places need not be of the odometry's origin, but of some
/// point of the robot that swings about it.
Fit fit_at(const Track& track, std::span<const Leg> legs, double offset_s) {
  // The normal equations of `leg.shift = gain * shift + arm * swing`.
  double shift_shift = 1e-12;
  double swing_swing = 0.1;
  Planar shift_swing;
  Planar shift_seen;
  Planar swing_seen;
  double seen_m2 = 0;
  double seen_rad2 = 0;
  double error_rad2 = 0;
  double count = 0;
  for (const Leg& leg : legs) {
    const auto from = track.at(leg.from_s + offset_s);
    const auto to = track.at(leg.to_s + offset_s);
    if (!from || !to) continue;
    const Planar shift = (to->place - from->place) * std::polar(1.0, -from->yaw_rad);
    const Planar swing = std::polar(1.0, leg.turn_rad) - 1.0;
    shift_shift += std::norm(shift);
    swing_swing += std::norm(swing);
    shift_swing += std::conj(shift) * swing;
    shift_seen += std::conj(shift) * leg.shift;
    swing_seen += std::conj(swing) * leg.shift;
    seen_m2 += std::norm(leg.shift);
    seen_rad2 += squared(leg.turn_rad);
    error_rad2 += std::min(squared(wrapped(to->yaw_rad - from->yaw_rad - leg.turn_rad)), 1.0);
    ++count;
  }
  const double covered = count / static_cast<double>(legs.size());
  if (covered < 0.25) return {};
  const double determinant = shift_shift * swing_swing - std::norm(shift_swing);
  const Planar gain = (swing_swing * shift_seen - shift_swing * swing_seen) / determinant;
  const Planar arm = (shift_shift * swing_seen - std::conj(shift_swing) * shift_seen) / determinant;
  const double explained_m2 = (std::conj(shift_seen) * gain + std::conj(swing_seen) * arm).real();
  const double misfit = (seen_m2 - explained_m2 + error_rad2) / (seen_m2 + seen_rad2);
  // On the spot, or round one circle, the gain cannot be told from the swing.
  const bool has_travelled = std::norm(gain) * determinant / swing_swing > 0.02 * count;
  return {misfit + kMaxOtherMisfit * (1 - covered), misfit, offset_s, has_travelled ? gain : 1};
}

Fit best_fit_between(const Track& track, std::span<const Leg> legs, double from_s, double to_s) {
  constexpr double kMaxTries = 50'000;
  Fit best;
  for (const double least_s : {0.1, 0.01}) {
    const double step_s = std::max(least_s, (to_s - from_s) / kMaxTries);
    for (int i = 0; i * step_s <= to_s - from_s; ++i) {
      if (const Fit fit = fit_at(track, legs, from_s + i * step_s); fit.score < best.score)
        best = fit;
    }
    from_s = best.offset_s - step_s;
    to_s = best.offset_s + step_s;
  }
  return best;
}

/// `plain_offset_s` holds if both are on one clock.
std::optional<Fit> best_fit(const Odometry& odometry, std::span<const Leg> legs,
                            double plain_offset_s) {
  std::optional<Fit> best;
  const auto consider = [&](Fit fit, const Reading& reading, double max_misfit) {
    // Each is less likely than the one before, so it must be clearly better.
    if (fit.misfit > max_misfit || (best && fit.score > 0.5 * best->score - 0.001)) return;
    fit.reading = reading;
    best = fit;
  };
  constexpr auto kUnits = std::to_array<Reading>(
      {{1, nullptr}, {radians(1), "degrees"}, {radians(360), "whole turns"}});
  for (const bool is_mirrored : {false, true}) {
    for (Reading reading : kUnits) {
      reading.is_mirrored = is_mirrored;
      const Track track(odometry, reading);
      const bool is_plain = !is_mirrored && reading.yaw_unit == nullptr;
      if (is_plain) consider(fit_at(track, legs, plain_offset_s), reading, kMaxPlainMisfit);
      consider(
          best_fit_between(track, legs, plain_offset_s - kMaxLeadS, plain_offset_s + kMaxLeadS),
          reading, is_plain ? kMaxPlainMisfit : kMaxOtherMisfit);
      consider(best_fit_between(track, legs, -legs.back().to_s,
                                track.points().back().time_s - legs.front().from_s),
               reading, kMaxOtherMisfit);
    }
  }
  return best;
}

std::vector<OdometryStep> steps_of(const Track& track, double offset_s) {
  std::vector<OdometryStep> steps;
  const Track::Point* from = track.points().data();
  for (const Track::Point& to : track.points()) {
    const double length_s = to.time_s - from->time_s;
    if (length_s < kMinStepS && !to.follows_jump) continue;
    const Planar shift =
        (to.place - from->place) * std::polar(1.0, -(from->yaw_rad + to.yaw_rad) / 2);
    if (length_s <= kMaxStepS && !to.follows_jump) {
      steps.push_back({from->time_s - offset_s,
                       to.time_s - offset_s,
                       {shift.real(), shift.imag(), to.yaw_rad - from->yaw_rad}});
    }
    from = &to;
  }
  for (OdometryStep& step : steps) {
    constexpr double kAroundS = 0.1;
    const auto before = track.at(step.from_s + offset_s - kAroundS);
    const auto after = track.at(step.to_s + offset_s + kAroundS);
    const double length_s = step.to_s - step.from_s;
    step.usual_m = before && after ? std::abs(after->place - before->place) * length_s /
                                         (length_s + 2 * kAroundS)
                                   : step.motion.head<2>().norm();
  }
  return steps;
}

}  // namespace

OdometryMatch match_odometry(const Odometry& odometry, std::int64_t start_ns,
                             std::span<const RoughPlace> places) {
  constexpr std::size_t kLeastLegs = 4;
  const std::vector<Leg> legs = legs_of(places);
  if (legs.size() < kLeastLegs)
    return {
        .warnings = {"The robot hardly moved while it saw tags, so the odometry is of no use."}};
  const double plain_offset_s = seconds_between(odometry.front().time.count(), start_ns);
  const std::optional<Fit> fit = best_fit(odometry, legs, plain_offset_s);
  if (!fit) {
    return {.warnings = {"The odometry does not show the motion that the cameras saw, on any clock "
                         "or in any usual units, so it was left out. Check that it is from this "
                         "drive, with x forward, y left and the yaw anticlockwise."}};
  }

  const double lead_s = fit->offset_s - plain_offset_s;
  OdometryMatch match = {.unit_m = std::abs(fit->gain),
                         .is_on_one_clock = std::abs(lead_s) <= kMaxLeadS,
                         .turn_rad = std::arg(fit->gain)};
  if (match.is_on_one_clock) {
    match.lead_s = lead_s;
  } else {
    match.warnings.push_back(
        "The odometry is on another clock than the frames, " + with_decimals(std::abs(lead_s), 2) +
        (lead_s > 0 ? " s ahead" : " s behind") + ". It was lined up by the robot's motion.");
  }
  if (fit->reading.yaw_unit != nullptr) {
    match.warnings.push_back(
        std::string("The odometry's yaw is in other units than radians. It was read as ") +
        fit->reading.yaw_unit + '.');
  }
  if (fit->reading.is_mirrored)
    match.warnings.emplace_back(
        "The odometry has y to the right and its yaw clockwise. It was mirrored.");
  match.steps = steps_of(Track(odometry, fit->reading), fit->offset_s - match.lead_s);
  return match;
}

}  // namespace tagd
