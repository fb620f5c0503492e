#include "outputs/mavlink/autopilot.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using mavlink::Firmware;
using mavlink::MessageId;
using std::chrono::nanoseconds;

/// MAV_COMP_ID_VISUAL_INERTIAL_ODOMETRY.
constexpr std::uint8_t kOwnComponent = 197;

constexpr auto kPatience = 3s;
constexpr auto kTrackInterval = 20ms;

/// An older stamp is taken for one of another clock.
constexpr auto kMaxStateAge = 500ms;

}  // namespace

Autopilot::Autopilot(std::optional<std::uint8_t> system, bool lands, nanoseconds now)
    : wanted_system_(system), lands_(lands), last_heartbeat_(now) {}

std::string Autopilot::receive(std::string_view bytes, bool is_datagram, nanoseconds now) {
  const std::int64_t malformed = reader_.malformed();
  std::string replies;
  reader_.add(bytes);
  while (const std::optional<mavlink::Message> message = reader_.next()) {
    if (message->id == MessageId::kHeartbeat) take_heartbeat(*message, now);
    if (address_ && message->sender != *address_) continue;
    if (message->id == MessageId::kTimesync) replies += answer(*message, now);
    if (const auto state = vehicle_state_in(*message); state && address_) take_state(*state, now);
  }
  if (is_datagram) reader_.cut_off();
  if (reader_.malformed() > malformed) last_garbage_ = now;
  return replies;
}

void Autopilot::take_heartbeat(const mavlink::Message& message, nanoseconds now) {
  const Firmware firmware = firmware_in(message);
  if (firmware != Firmware::kArduPilot && firmware != Firmware::kPx4) return;
  if (wanted_system_.value_or(message.sender.system) != message.sender.system ||
      address_.value_or(message.sender) != message.sender) {
    other_system_ = message.sender.system;
    return;
  }
  if (!is_there()) since_ = now;
  address_ = message.sender;
  firmware_ = firmware;
  last_heartbeat_ = now;
}

std::string Autopilot::answer(const mavlink::Message& timesync, nanoseconds now) {
  const auto [answerers_time, askers_time, target] = timesync_in(timesync);
  if (answerers_time == 0ns) {
    if (target.component != 0 && target.component != kOwnComponent) return {};
    return packet_of(to_message(mavlink::Timesync{now, askers_time, timesync.sender}));
  }
  if (askers_time == question_ && answerers_time > 0ns && answerers_time < ServerClock::kMaxTime)
    clock_.add({question_, answerers_time, now});
  return {};
}

void Autopilot::take_state(mavlink::VehicleState state, nanoseconds now) {
  state.time -= clock_.offset();
  if (!clock_.is_settled() || abs(now - state.time) > kMaxStateAge) state.time = now;
  track_.add(state);
}

std::string Autopilot::tick(nanoseconds now) {
  if (is_there() && now - last_heartbeat_ > kPatience) {
    firmware_ = Firmware::kNone;
    ++losses_;
  }
  std::string packets;
  if (now >= next_heartbeat_) {
    // A peer on UDP learns tagd's port from it, so it comes sooner while none is known.
    next_heartbeat_ = now + (is_there() ? 1000ms : 250ms);
    packets += packet_of(mavlink::heartbeat());
    for (const MessageId id : {MessageId::kLocalPositionNed, MessageId::kAttitudeQuaternion}) {
      if (lacks_track(now)) packets += packet_of(stream_request(*address_, id, kTrackInterval));
    }
  }
  if (is_there() && now - question_ >= (clock_.is_settled() ? 1000ms : 100ms))
    packets += packet_of(to_message(mavlink::Timesync{0ns, question_ = now, *address_}));
  return packets;
}

std::string Autopilot::landing_target(const TargetSighting& target, nanoseconds time) {
  mavlink::LandingTarget message = {time, mavlink::Axes::kBodyFrd, target.pose,
                                    target.pose.translation_m};
  if (firmware_ == Firmware::kPx4) {
    const std::optional<Pose> vehicle = track_.at(time);
    if (!vehicle) return {};
    message.axes = mavlink::Axes::kLocalNed;
    message.pose = vehicle->compose(target.pose);
  }
  if (!target.has_sure_rotation) message.pose.rotation = {};
  return packet_of(to_message(message));
}

std::string Autopilot::packet_of(mavlink::Message message) {
  message.sender = {address_ ? address_->system : wanted_system_.value_or(1), kOwnComponent};
  return to_packet(message, sequence_++);
}

bool Autopilot::lacks_track(nanoseconds now) const {
  return lands_ && firmware_ == Firmware::kPx4 && !track_.at(now);
}

std::string Autopilot::problem(nanoseconds now) const {
  const bool hears_garbage = last_garbage_ && now - *last_garbage_ < kPatience;
  if (!is_there() && now - last_heartbeat_ > kPatience) {
    if (other_system_ && !address_)
      return "only another vehicle is heard, whose system is " + std::to_string(*other_system_);
    if (hears_garbage) return "what comes is not MAVLink; is the baud rate right?";
    return address_ ? "the autopilot has fallen silent" : "no heartbeat of ArduPilot or PX4 comes";
  }
  if (lacks_track(now) && now - since_ > kPatience)
    return "PX4 does not tell its local position and attitude, which a landing target needs";
  return hears_garbage && is_there() ? "a malformed or oversized packet was dropped" : "";
}

void Autopilot::add_to(OutputStatus& status, nanoseconds now) const {
  status.state = !is_there() ? "waiting for an autopilot"
                             : std::string(firmware_ == Firmware::kPx4 ? "PX4" : "ArduPilot") +
                                   ", system " + std::to_string(address_->system) +
                                   (clock_.is_settled() ? "" : "; its time is not known yet");
  status.malformed = reader_.malformed();
  status.peers_lost = losses_;
  if (status.problem.empty()) status.problem = problem(now);
}

}  // namespace tagd
