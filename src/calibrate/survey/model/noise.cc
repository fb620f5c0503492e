#include "calibrate/survey/model/noise.h"

#include <utility>

#include "calibrate/survey/model/errors.h"

namespace tagd {
namespace {

constexpr double kLeastCornerPx = 0.03;
constexpr double kMaxNarrowing = 5;

// The medians of the lengths of 1, 2, 3 and 8 standard normal errors.
constexpr double kMedianOf1 = 0.674;
constexpr double kMedianOf2 = 1.177;
constexpr double kMedianOf3 = 1.538;
constexpr double kMedianOf8 = 2.71;

/// Whether it has changed by much.
bool approach(double& sigma, double measured, double least) {
  const double before = std::exchange(sigma, std::max({measured, least, sigma / kMaxNarrowing}));
  return std::abs(std::log(sigma / before)) > 0.25;
}

double corner_noise_px(Model& model) {
  std::vector<double> lengths;
  double unknowns = 0;
  const auto sights = model.sights_by_tag();
  for (std::size_t i = 0; i < sights.size(); ++i) {
    if (!model.tags[i].is_placed || sights[i].empty()) continue;
    unknowns += 6;
    for (const Sight& sight : sights[i]) lengths.push_back(corner_errors(model, sight).norm());
  }
  for (const ModelFrame& frame : model.frames)
    unknowns += frame.is_placed && !frame.stretch ? 6 : 0;
  for (const Stretch& stretch : model.stretches)
    unknowns += 3.0 * static_cast<double>(stretch.path.knots.size());
  // The unknowns have soaked up a part of the noise.
  const double share_left =
      std::max(0.25, 1 - unknowns / (8.0 * static_cast<double>(lengths.size() + 1)));
  return median(std::move(lengths)) / kMedianOf8 / std::sqrt(share_left);
}

bool narrow_odometry(Model& model) {
  std::vector<double> shifts;
  std::vector<double> turns;
  for (const auto& [run, path, steps] : model.stretches) {
    for (const OdometryStep& step : steps) {
      if (step.motion.norm() < 1e-3) continue;  // At rest, any odometry is right.
      const double delay_s = model.odometry_clocks.at(run).delay_s;
      const Vec3 errors = step_errors(step, path.at(step.from_s + delay_s),
                                      path.at(step.to_s + delay_s), model.odometry_step)
                              .errors;
      shifts.push_back(errors.head<2>().norm());
      turns.push_back(std::abs(errors[2]));
    }
  }
  const bool has_changed = approach(model.noise.odometry_shift, median(shifts) / kMedianOf2, 1);
  return approach(model.noise.odometry_turn, median(turns) / kMedianOf1, 1) || has_changed;
}

/// Twice what is seen. So it shrinks while it is noise, and stays if the robot does rock or its
/// frames' times do jitter.
bool narrow_sway(Model& model) {
  std::vector<double> heights_m;
  std::vector<double> tilts_rad;
  std::vector<double> jitters_s;
  for (const ModelFrame& frame : model.frames) {
    if (!frame.stretch) continue;
    const Vec6 robot = model.robot_at(frame);
    heights_m.push_back(std::abs(robot[2] - model.floor_m));
    tilts_rad.push_back(robot.segment<2>(3).norm());
    // At rest, any time is right.
    if (std::abs(frame.jitter_s) > 1e-3 * model.noise.jitter_s)
      jitters_s.push_back(std::abs(frame.jitter_s));
  }
  if (heights_m.empty()) return false;
  bool has_changed = approach(model.noise.sway_m, 2 * median(heights_m) / kMedianOf1, 0.0005);
  has_changed |= approach(model.noise.jitter_s, 2 * median(jitters_s) / kMedianOf1, 1e-5);
  return approach(model.noise.sway_rad, 2 * median(tilts_rad) / kMedianOf2, radians(0.02)) ||
         has_changed;
}

/// A layout may be far worse than its sigmas, and then not every tag in it has been moved.
bool widen_layout(Model& model) {
  constexpr std::size_t kLeastTags = 4;
  constexpr double kTolerated = 1.4;
  std::vector<double> shifts;
  std::vector<double> turns;
  const auto sights = model.sights_by_tag();
  for (std::size_t i = 0; i < sights.size(); ++i) {
    const ModelTag& tag = model.tags[i];
    if (tag.typed == nullptr || sights[i].size() < 3) continue;
    const Vec6 sigmas = tag.place.step.cwiseQuotient(model.typed_sigmas());
    shifts.push_back(sigmas.head<3>().norm());
    turns.push_back(sigmas.tail<3>().norm());
  }
  if (shifts.size() < kLeastTags) return false;
  const double measured = std::max(median(shifts), median(turns)) / kMedianOf3;
  return approach(model.noise.layout, measured > kTolerated ? measured : 1, 1);
}

}  // namespace

bool narrow_noise(Model& model) {
  const double measured_px = corner_noise_px(model);
  bool has_changed = approach(model.noise.corner_px, measured_px, kLeastCornerPx);
  has_changed |= narrow_odometry(model);
  has_changed |= widen_layout(model);
  // While the corners still count for too little, the robot only seems not to sway.
  if (model.noise.corner_px <= std::max(measured_px, kLeastCornerPx))
    has_changed |= narrow_sway(model);
  return has_changed;
}

}  // namespace tagd
