#pragma once

#include <cstdint>
#include <deque>

#include "pose/joint_model.h"

namespace tagd {

/// A robot's latest poses. They serve only to tell its speed, and never pull a later pose.
class Trail {
 public:
  void add(std::int64_t time_ns, const PoseEstimate& estimate);

  /// With too few poses near that time, any usual speed.
  [[nodiscard]] Speed speed_at(std::int64_t time_ns) const;

 private:
  struct Mark {
    std::int64_t time_ns;
    Rigid pose;
    double shift_variance;
    double turn_variance;
  };

  std::deque<Mark> marks_;  ///< In the order of arrival.
};

}  // namespace tagd
