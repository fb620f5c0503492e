#pragma once

#include <deque>

#include "formats/mavlink/messages.h"

namespace tagd {

/// Turns the robot's poses into an aircraft's odometry, which needs a speed too.
class Odometer {
 public:
  /// The speed is the slope of a line through the poses of this long, or else through the last two.
  static constexpr std::chrono::milliseconds kWindow{200};
  static constexpr std::size_t kMaxPoses = 512;

  /// Nothing for a pose that is not the latest, and until the poses span enough time.
  std::optional<mavlink::Odometry> add(std::chrono::nanoseconds time, const PoseEstimate& robot);

 private:
  struct Timed {
    std::chrono::nanoseconds time;
    PoseEstimate body;
  };

  std::deque<Timed> poses_;
};

}  // namespace tagd
