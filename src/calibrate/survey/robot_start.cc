#include "calibrate/survey/robot_start.h"

#include <set>

#include "calibrate/survey/odometry_match.h"

namespace tagd {
namespace {

/// Fewer frames cannot overrule what was typed.
constexpr std::size_t kLeastStartFrames = 5;

/// Half an hour, which bounds the memory.
constexpr std::size_t kMaxKnots = 18'000;

double circular_median(const std::vector<double>& angles_rad) {
  Eigen::Vector2d sum = Eigen::Vector2d::Zero();
  for (const double angle : angles_rad) sum += Eigen::Vector2d(std::cos(angle), std::sin(angle));
  const double mean_rad = std::atan2(sum.y(), sum.x());
  std::vector<double> others_rad;
  for (const double angle : angles_rad) others_rad.push_back(wrapped(angle - mean_rad));
  return mean_rad + median(others_rad);
}

void turn_mount(ModelCamera& camera, const Mat3& rotation) {
  const Rigid mount = camera.mount.pose();
  camera.mount.move_to({rotation * mount.rotation, mount.translation});
}

RoughPlace rough_place(const Model& model, const ModelFrame& frame) {
  const ModelCamera& camera = model.camera_of(frame);
  const Rigid robot = frame.pose.pose() * camera.mount.pose().inverse();
  Vec6 place;
  place << robot.translation, angles_of(robot.rotation);
  return {frame.time_s + camera.delay_s, place};
}

/// A robot is level most of the time, so each camera's roll and pitch show in its own poses.
void level_mounts(Model& model) {
  for (std::size_t i = 0; i < model.cameras.size(); ++i) {
    std::array<std::vector<double>, 3> ups;
    for (const ModelFrame& frame : model.frames) {
      if (!frame.is_sure || frame.seen->camera != i) continue;
      const Vec3 up =
          model.cameras[i].mount.pose().rotation * frame.pose.pose().rotation.row(2).transpose();
      for (int axis = 0; axis < 3; ++axis) ups.at(axis).push_back(up[axis]);
    }
    if (ups[0].size() < kLeastStartFrames) continue;
    const Vec3 up(median(ups[0]), median(ups[1]), median(ups[2]));
    const Vec3 axis = up.cross(Vec3::UnitZ());
    const double angle_rad = std::atan2(axis.norm(), up.z());
    turn_mount(model.cameras[i],
               rotation_by(angle_rad * (axis.norm() > 1e-9 ? axis.normalized() : Vec3::UnitX())));
  }
}

/// How far this camera's frames put the robot's yaw from where the known cameras' put it.
std::vector<double> yaw_differences(const Model& model, std::size_t camera,
                                    const std::set<std::size_t>& known) {
  constexpr double kMaxGapS = 0.15;
  std::vector<double> differences;
  const ModelFrame* last_own = nullptr;
  const ModelFrame* last_known = nullptr;
  for (const ModelFrame& frame : model.frames) {
    const bool is_own = frame.seen->camera == camera;
    if (!frame.is_sure || (!is_own && !known.contains(frame.seen->camera))) continue;
    (is_own ? last_own : last_known) = &frame;
    if (last_own == nullptr || last_known == nullptr ||
        last_own->seen->run != last_known->seen->run ||
        std::abs(last_own->time_s - last_known->time_s) > kMaxGapS) {
      continue;
    }
    differences.push_back(rough_place(model, *last_own).place[5] -
                          rough_place(model, *last_known).place[5]);
  }
  return differences;
}

/// The turn of these cameras together that brings one to its typed yaw, and most others near to
/// theirs, or at least to that of a camera with which they may have been swapped.
double turn_to_typed_yaws(const Model& model, const std::set<std::size_t>& cameras) {
  const auto error_rad = [&](std::size_t camera, std::size_t typed) {
    return wrapped(angles_of(model.cameras[typed].mount.base.rotation)[2] -
                   angles_of(model.cameras[camera].mount.pose().rotation)[2]);
  };
  const auto discord = [&](std::size_t anchor) {
    double sum = 0;
    for (const std::size_t camera : cameras) {
      for (const std::size_t typed : cameras) {
        const double off_rad = wrapped(error_rad(camera, typed) - error_rad(anchor, anchor));
        sum -= (camera == typed ? 1 : 0.7) / (1 + squared(off_rad / radians(10)));
      }
    }
    return sum;
  };
  const std::size_t anchor = std::ranges::min(cameras, {}, discord);
  return error_rad(anchor, anchor);
}

/// Turns the cameras to agree with each other, and with as many of the typed yaws as possible.
void align_mounts(Model& model) {
  std::vector<int> counts(model.cameras.size());
  for (const ModelFrame& frame : model.frames) counts[frame.seen->camera] += frame.is_sure ? 1 : 0;
  std::set<std::size_t> known = {
      static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin())};

  for (std::size_t pass = 1; pass < counts.size(); ++pass) {
    for (std::size_t camera = 0; camera < counts.size(); ++camera) {
      const auto differences =
          known.contains(camera) ? std::vector<double>() : yaw_differences(model, camera, known);
      if (differences.size() < kLeastStartFrames) continue;
      turn_mount(model.cameras[camera], rotation_by({0, 0, circular_median(differences)}));
      known.insert(camera);
    }
  }
  const double turn_rad = turn_to_typed_yaws(model, known);
  for (const std::size_t camera : known)
    turn_mount(model.cameras[camera], rotation_by({0, 0, turn_rad}));
}

/// Those of a run's frames that neither an unsure pose nor a wild one spoils, with a yaw that does
/// not wrap.
std::vector<RoughPlace> rough_places(const Model& model, std::int64_t run) {
  constexpr double kMaxSureGapS = 0.3;
  std::vector<RoughPlace> all;
  double last_sure_s = -1e9;
  for (const ModelFrame& frame : model.frames) {
    if (frame.seen->run != run || !frame.is_placed) continue;
    if (frame.is_sure) last_sure_s = frame.time_s;
    if (frame.is_sure || frame.time_s - last_sure_s > kMaxSureGapS)
      all.push_back(rough_place(model, frame));
  }
  std::ranges::stable_sort(all, {}, &RoughPlace::time_s);

  std::vector<RoughPlace> places;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const std::size_t reach = std::min({std::size_t{2}, i, all.size() - 1 - i});
    const std::span near = std::span(all).subspan(i - reach, 2 * reach + 1);
    const auto remoteness = [&](const RoughPlace& one) {
      double sum = 0;
      for (const auto& [time_s, other] : near)
        sum += (other - one.place).head<3>().norm() + std::abs(wrapped(other[5] - one.place[5]));
      return sum;
    };
    RoughPlace typical = std::ranges::min(near, {}, remoteness);
    if (!places.empty()) {
      if (typical.time_s <= places.back().time_s) continue;
      typical.place[5] =
          places.back().place[5] + wrapped(typical.place[5] - places.back().place[5]);
    }
    places.push_back(typical);
  }
  return places;
}

/// By run. It also turns the mounts to the odometry's forward, and sets the delays to its clock.
std::map<std::int64_t, std::vector<OdometryStep>> line_up_odometry(Model& model) {
  const SurveyInput& input = *model.input;
  std::map<std::int64_t, std::vector<OdometryStep>> steps;
  std::vector<double> turns_rad;
  std::vector<double> leads_s;
  std::vector<double> units_m;
  for (const auto& [run, start_ns] : model.run_starts_ns) {
    const auto recorded = input.recorded_odometry.find(run);
    const bool is_recorded =
        input.given_odometry.empty() && recorded != input.recorded_odometry.end();
    const Odometry& odometry = is_recorded ? recorded->second : input.given_odometry;
    if (odometry.size() < 2) continue;
    OdometryMatch match = match_odometry(odometry, start_ns, rough_places(model, run));
    for (const std::string& warning : match.warnings) {
      if (std::ranges::count(model.warnings, warning) == 0) model.warnings.push_back(warning);
    }
    if (match.steps.empty()) continue;
    steps[run] = std::move(match.steps);
    model.odometry_clocks[run] = {.is_known = match.is_on_one_clock};
    turns_rad.push_back(match.turn_rad);
    units_m.push_back(match.unit_m);
    if (match.is_on_one_clock) leads_s.push_back(match.lead_s);
  }
  for (ModelCamera& camera : model.cameras) {
    if (!model.has_frames(camera)) continue;
    turn_mount(camera, rotation_by({0, 0, -circular_median(turns_rad)}));
    camera.delay_s += median(leads_s);
  }
  for (auto& [run, clock] : model.odometry_clocks)
    clock.delay_s = clock.is_known ? 0 : median(leads_s);
  if (!units_m.empty()) model.odometry_unit_m = median(units_m);
  for (auto& [run, of_run] : steps) {
    for (OdometryStep& step : of_run) {
      step.motion.head<2>() *= model.odometry_unit_m;
      step.usual_m *= model.odometry_unit_m;
    }
  }
  return steps;
}

Path path_through(std::span<const RoughPlace> places, double margin_s) {
  const double length_s = places.back().time_s - places.front().time_s + 2 * margin_s;
  Path path = {.start_s = places.front().time_s - margin_s, .knots = {}};
  for (std::size_t i = 0; i < static_cast<std::size_t>(length_s / Path::kKnotS) + 4; ++i) {
    const double time_s =
        std::clamp(path.time_of_knot(i), places.front().time_s, places.back().time_s);
    const auto after = std::ranges::lower_bound(places, time_s, {}, &RoughPlace::time_s);
    const RoughPlace& before = after == places.begin() ? *after : after[-1];
    const double share = (time_s - before.time_s) / std::max(after->time_s - before.time_s, 1e-9);
    path.knots.emplace_back(before.place + share * (after->place - before.place));
  }
  return path;
}

void add_stretch(Model& model, std::int64_t run, std::span<const RoughPlace> places,
                 std::span<const OdometryStep> steps) {
  constexpr double kMarginS = 0.15;
  const auto covers = [&](double time_s) {
    return time_s > places.front().time_s - kMarginS && time_s < places.back().time_s + kMarginS;
  };
  Stretch stretch = {run, path_through(places, kMarginS)};
  for (const OdometryStep& step : steps) {
    const double delay_s = model.odometry_clocks.at(run).delay_s;
    if (covers(step.from_s + delay_s) && covers(step.to_s + delay_s))
      stretch.odometry.push_back(step);
  }
  for (ModelFrame& frame : model.frames) {
    if (frame.seen->run == run && covers(frame.time_s + model.camera_of(frame).delay_s))
      frame.stretch = model.stretches.size();
  }
  model.stretches.push_back(std::move(stretch));
}

/// A stretch ends where the robot could have turned any number of times unseen.
void add_stretches(Model& model, std::int64_t run, std::span<const OdometryStep> steps) {
  const std::vector<RoughPlace> places = rough_places(model, run);
  std::vector<double> gaps_s;
  for (std::size_t i = 1; i < places.size(); ++i)
    gaps_s.push_back(places[i].time_s - places[i - 1].time_s);
  const double max_gap_s = std::clamp(3 * median(gaps_s), 0.9, 2.5);
  for (std::size_t first = 0, last = 0; last < places.size(); ++last) {
    if (last < gaps_s.size() && gaps_s[last] <= max_gap_s) continue;
    add_stretch(model, run, std::span(places).subspan(first, last + 1 - first), steps);
    first = last + 1;
  }
}

/// Off the floor, nothing is assumed at first of how high the robot is, or how much it sways.
void start_sway(Model& model) {
  std::vector<double> heights_m;
  for (Stretch& stretch : model.stretches) {
    for (Vec6& knot : stretch.path.knots) {
      if (model.input->on_floor) knot.segment<3>(2).setZero();
      heights_m.push_back(knot[2]);
    }
  }
  if (heights_m.size() > kMaxKnots)
    throw InputError("the recordings show tags for more than half an hour; survey fewer of them");
  if (model.input->on_floor) return;
  model.floor_m = median(heights_m);
  model.noise.sway_m = 1;
  model.noise.sway_rad = radians(15);
}

}  // namespace

void start_robot(Model& model) {
  level_mounts(model);
  align_mounts(model);
  auto steps = line_up_odometry(model);
  for (const auto& [run, start_ns] : model.run_starts_ns) add_stretches(model, run, steps[run]);
  for (ModelFrame& frame : model.frames) frame.is_placed = frame.stretch.has_value();
  start_sway(model);
  model.open_for_all.clear();
  if (!model.has_odometry()) model.open_for_all = {kX, kY, kYaw};
  if (!model.knows_odometry_clock()) model.open_for_all.insert(kDelay);
}

bool restart_robot_for_odometry(Model& model) {
  const SurveyInput& input = *model.input;
  const bool has_none = input.given_odometry.empty() && input.recorded_odometry.empty();
  if (!input.is_robot || has_none || model.has_odometry()) return false;
  for (ModelFrame& frame : model.frames) {
    if (frame.is_placed) frame.pose = {model.layout_from_camera(frame)};
    frame.stretch.reset();
  }
  model.stretches.clear();
  model.warnings.clear();
  model.noise = {};
  start_robot(model);
  return true;
}

}  // namespace tagd
