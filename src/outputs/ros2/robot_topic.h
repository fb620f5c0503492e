#pragma once

#include <functional>
#include <thread>

#include "formats/odometry_sample.h"
#include "pipeline/ros2/peer_clock.h"
#include "pipeline/ros2/topics.h"
#include "pipeline/status/status.h"

namespace tagd {

/// Listens to a topic of Odometry or Imu, on a thread of its own.
class RobotTopic {
 public:
  /// Gets each sample with a time on the monotonic clock. It may throw InputError.
  using Listener = std::function<void(const OdometrySample&)>;

  RobotTopic(std::shared_ptr<RosNode> node, std::string topic, std::vector<std::string_view> types,
             Listener listener);

  /// Adds its counts, and its problem unless there is one already. Any thread may ask.
  void add_to(OutputStatus& status) const;

 private:
  void run(const std::stop_token& stop);

  RosSubscription subscription_;
  const Listener listener_;
  PeerClock clock_;
  Guarded<OutputStatus> status_;
  std::jthread thread_{std::bind_front(&RobotTopic::run, this)};
};

}  // namespace tagd
