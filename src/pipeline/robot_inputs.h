#pragma once

#include <chrono>
#include <functional>
#include <vector>

namespace tagd {

/// Where the things that a robot says go. Any thread may call them.
struct RobotInputs {
  /// At a time on the monotonic clock. Throws InputError for an impossible sample.
  std::function<void(std::chrono::nanoseconds time, double yaw_rad)> add_heading;
  std::function<void(std::vector<int> ids)> exclude_tags;
  std::function<void(bool is_on)> switch_recording;
};

}  // namespace tagd
