#pragma once

#include "base/link/server_clock.h"
#include "outputs/mavlink/landing_target.h"
#include "outputs/mavlink/vehicle_track.h"
#include "pipeline/status/status.h"

namespace tagd {

/// tagd's side of the talk with one autopilot. It has no thread, no link and no clock: each member
/// is told the monotonic time, and returns the packets to send.
class Autopilot {
 public:
  /// Without a system id, it takes the first autopilot that it hears.
  Autopilot(std::optional<std::uint8_t> system, bool lands, std::chrono::nanoseconds now);

  std::string receive(std::string_view bytes, bool is_datagram, std::chrono::nanoseconds now);

  /// Call it several times a second.
  std::string tick(std::chrono::nanoseconds now);

  [[nodiscard]] bool is_there() const { return firmware_ != mavlink::Firmware::kNone; }

  /// Whether it is there, and has told all that a landing target needs.
  [[nodiscard]] bool is_ready(std::chrono::nanoseconds now) const {
    return is_there() && !lacks_track(now);
  }

  /// In the form that its firmware takes. Nothing if PX4 has not told where it was at that time.
  std::string landing_target(const TargetSighting& target, std::chrono::nanoseconds time);

  std::string packet_of(mavlink::Message message);

  /// Sets the state and the counts, and the problem unless there is one already.
  void add_to(OutputStatus& status, std::chrono::nanoseconds now) const;

 private:
  void take_heartbeat(const mavlink::Message& message, std::chrono::nanoseconds now);
  std::string answer(const mavlink::Message& timesync, std::chrono::nanoseconds now);
  void take_state(mavlink::VehicleState state, std::chrono::nanoseconds now);
  [[nodiscard]] bool lacks_track(std::chrono::nanoseconds now) const;
  [[nodiscard]] std::string problem(std::chrono::nanoseconds now) const;

  const std::optional<std::uint8_t> wanted_system_;
  const bool lands_;
  mavlink::PacketReader reader_;
  std::uint8_t sequence_ = 0;

  std::optional<mavlink::Address> address_;  ///< Kept through a silence.
  mavlink::Firmware firmware_ = mavlink::Firmware::kNone;
  std::chrono::nanoseconds last_heartbeat_;
  std::chrono::nanoseconds since_ = {};  ///< From when it has been there.
  std::int64_t losses_ = 0;
  std::optional<std::uint8_t> other_system_;  ///< An autopilot that is heard, but not wanted.
  std::optional<std::chrono::nanoseconds> last_garbage_;

  std::chrono::nanoseconds next_heartbeat_ = {};
  std::chrono::nanoseconds question_ = {};  ///< When its time was last asked for.
  ServerClock clock_;
  VehicleTrack track_;
};

}  // namespace tagd
