#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "tagd/robot_solver.h"

namespace tagd {

/// Puts the robot's poses in the order of their capture, since ntcore drops a value that is older
/// than its topic's last. A pose waits only while another camera may still bring an earlier one.
class CaptureOrder {
 public:
  using Time = std::chrono::nanoseconds;

  /// A camera is given up on after this, and twice its worst recent latency.
  static constexpr std::chrono::milliseconds kPatience{150};
  static constexpr std::size_t kMaxWaiting = 256;

  struct Item {
    Time captured;
    RobotPose pose;
    std::int64_t stamp_us;  ///< On the robot's clock.
  };

  /// For every frame, with or without a pose.
  void add(const std::string& camera, Time captured, const std::optional<RobotPose>& pose, Time now,
           std::int64_t stamp_us = 0);

  /// The earliest pose, if it need not wait any longer.
  std::optional<Item> take_due(Time now);

  /// No more frames will come.
  void give_up() { cameras_.clear(); }

  [[nodiscard]] bool is_empty() const { return waiting_.empty(); }

 private:
  struct Camera {
    std::deque<Time> captures;
    std::deque<Time> latencies;

    [[nodiscard]] Time earliest_next_capture() const;
  };

  std::map<std::string, Camera> cameras_;
  std::multimap<Time, Item> waiting_;
};

}  // namespace tagd
