#pragma once

#include "calibrate/survey/model/model.h"

namespace tagd {

/// Roughly where the tags put the robot.
struct RoughPlace {
  double time_s;
  Vec6 place;
};

struct OdometryMatch {
  /// Their times are those of the places, plus `lead_s` if `is_on_one_clock`.
  std::vector<OdometryStep> steps = {};
  double unit_m = 1;  ///< Roughly what their distances count.
  bool is_on_one_clock = true;
  double lead_s = 0;
  double turn_rad = 0;  ///< From the way that the places face to the odometry's forward.
  std::vector<std::string> warnings = {};
};

/// Finds the clock and the units in which the odometry shows the same motion as the places of one
/// run, whose times count from `start_ns`. If it does not, there are no steps.
OdometryMatch match_odometry(const Odometry& odometry, std::int64_t start_ns,
                             std::span<const RoughPlace> places);

}  // namespace tagd
