#include "outputs/ros2/robot_topic.h"

#include "base/clock.h"
#include "formats/ros/odometry_message.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr RosSubscription::Limits kLimits = {64 << 10, 100};

/// For a publisher to be found, and for a message that was dropped to be read of in the status.
constexpr auto kPatience = 3s;

}  // namespace

RobotTopic::RobotTopic(std::shared_ptr<RosNode> node, std::string topic,
                       std::vector<std::string_view> types, Listener listener)
    : subscription_(std::move(node), std::move(topic), std::move(types), kLimits),
      listener_(std::move(listener)) {}

void RobotTopic::add_to(OutputStatus& status) const {
  const OutputStatus own = status_.copy();
  status.malformed += own.malformed;
  status.peers_lost += own.peers_lost;
  if (status.problem.empty()) status.problem = own.problem;
}

void RobotTopic::run(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "ros2 input");
  const std::string& topic = subscription_.topic();
  std::chrono::nanoseconds last_heard = monotonic_now();
  std::chrono::nanoseconds last_refused = -kPatience;
  std::string refusal;
  while (!stop.stop_requested()) {
    try {
      if (const std::optional<DdsMessage> message = subscription_.take(50ms)) {
        OdometrySample sample = subscription_.type() == kImuType
                                    ? parse_imu_message(message->cdr)
                                    : parse_odometry_message(message->cdr);
        sample.time = clock_.time_of(sample.time, *message, wall_clock_lead());
        listener_(sample);
        last_heard = message->arrival;
      }
    } catch (const InputError& error) {
      refusal = "a message on " + topic + " was dropped: " + error.what();
      last_refused = monotonic_now();
      ++status_.lock()->malformed;
    } catch (const Error& error) {
      refusal = error.what();
      last_refused = monotonic_now();
      sleep_until(last_refused + 1s, stop);
    }

    const auto status = status_.lock();
    status->peers_lost = subscription_.publishers_lost();
    if (monotonic_now() < last_refused + kPatience) {
      status->problem = refusal;
    } else if (monotonic_now() > last_heard + kPatience) {
      status->problem = subscription_.why_silent();
    } else {
      status->problem = clock_.complaint().empty() ? "" : topic + ": " + clock_.complaint();
    }
  }
}

}  // namespace tagd
