#include "outputs/mavlink/mavlink_output.h"

#include <thread>

#include "base/clock.h"
#include "outputs/mavlink/autopilot.h"
#include "outputs/mavlink/link.h"
#include "outputs/mavlink/odometer.h"
#include "pipeline/output.h"
#include "pipeline/settings/pose_table.h"

namespace tagd {
namespace {

/// It has no queue: its links never wait, and a pose that cannot go at once is better dropped.
class MavlinkOutput : public Output {
 public:
  explicit MavlinkOutput(const SettingValues& values)
      : status_{.name = "mavlink " + to_string(*values[kMavlink.link]), .problem = {}},
        autopilot_(values.find(kMavlink.system), values.has(kMavlink.landing_target),
                   monotonic_now()),
        link_(make_link(*values[kMavlink.link], [this](std::string_view bytes, bool is_datagram) {
          const std::lock_guard lock(mutex_);
          return autopilot_.receive(bytes, is_datagram, monotonic_now());
        })) {}

  void publish(const Publication& publication) override {
    const FrameReport& report = publication.report;
    const std::lock_guard lock(mutex_);
    const std::optional<TargetSighting> target = finder_.find(report);
    std::optional<mavlink::Odometry> odometry;
    if (report.robot_pose && !report.robot_pose->ambiguous)
      odometry = odometer_.add(publication.exposed(), *report.robot_pose);
    if (!link_ || !autopilot_.is_there() || !(target || odometry)) return;
    if (!link_->is_free()) {
      ++status_.dropped;
      return;
    }
    std::string packets = target ? autopilot_.landing_target(*target, publication.exposed()) : "";
    if (odometry) packets += autopilot_.packet_of(to_message(*odometry));
    if (!packets.empty()) ++(send(packets) ? status_.written : status_.dropped);
  }

  void notify(const Event& event) override {
    if (std::holds_alternative<StatusTick>(event)) tick();
    if (const auto* applied = std::get_if<SettingsApplied>(&event)) {
      const std::lock_guard lock(mutex_);
      finder_ = TargetFinder(applied->settings);
    }
  }

  void close() override {
    std::unique_ptr<Link> link;  // Its thread is joined outside the lock.
    const std::lock_guard lock(mutex_);
    link = std::move(link_);
  }

  [[nodiscard]] std::optional<OutputStatus> status() const override {
    const std::lock_guard lock(mutex_);
    OutputStatus status = status_;
    autopilot_.add_to(status, monotonic_now());
    return status;
  }

  [[nodiscard]] bool is_ready() const {
    const std::lock_guard lock(mutex_);
    return autopilot_.is_ready(monotonic_now());
  }

 private:
  /// On the thread that also closes it.
  void tick() try {
    if (!link_) return;
    link_->keep_open();
    const std::lock_guard lock(mutex_);
    if (const std::string packets = autopilot_.tick(monotonic_now()); !packets.empty())
      send(packets);
  } catch (const Error& error) {
    const std::lock_guard lock(mutex_);
    std::ignore = autopilot_.tick(monotonic_now());
    complain(error);
  }

  bool send(const std::string& packets) try {
    link_->send(packets);
    if (monotonic_now() > problem_end_) status_.problem.clear();
    return true;
  } catch (const Error& error) {
    complain(error);
    return false;
  }

  void complain(const Error& error) {
    status_.problem = error.what();
    problem_end_ = monotonic_now() + std::chrono::seconds(3);
  }

  mutable std::mutex mutex_;  ///< Guards all that follows.
  OutputStatus status_;
  std::chrono::nanoseconds problem_end_ = {};
  TargetFinder finder_;
  Odometer odometer_;
  Autopilot autopilot_;
  std::unique_ptr<Link> link_;  ///< Null once it is closed.
};

Outputs open_link(const Settings& settings, RobotInputLog& /*inputs*/) {
  if (!settings.values[kMavlink.link]) return {};
  return {std::make_shared<MavlinkOutput>(settings.values)};
}

void check_purpose(Settings& settings) {
  const TargetFinder finder(settings);
  const bool lands = finder.has_target();
  const bool is_on = settings.values[kMavlink.link].has_value();
  settings.outputs_need_mounts |= lands || is_on;
  if (lands && !finder.looks_down()) {
    settings.warnings.emplace_back(
        "no camera looks down for the landing target; one that does has a pitch of 90 degrees");
  }
  if (lands && !is_on)
    settings.warnings.emplace_back("mavlink is off, so landing_target is not sent");
  if (is_on && !lands && !settings.poses.has(kPoses.layout))
    settings.warnings.emplace_back(
        "mavlink has nothing to send without a landing_target or a layout");
}

}  // namespace

std::string reach_autopilot(const SettingValues& values) {
  MavlinkOutput output(values);
  while (true) {
    output.notify(StatusTick{{}});
    const OutputStatus status = *output.status();
    if (output.is_ready()) return status.state.substr(0, status.state.find(';'));
    if (!status.problem.empty()) throw Error(status.problem);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

OutputKind mavlink_output() {
  return {
      .rows = kMavlink.rows, .open = open_link, .complete = check_purpose, .feeds_a_robot = true};
}

}  // namespace tagd
