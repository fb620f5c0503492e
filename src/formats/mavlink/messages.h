#pragma once

#include <chrono>

#include "formats/mavlink/framing.h"
#include "tagd/pose.h"

// The few messages of MAVLink's common set that tagd speaks. Bodies are forward, right, down.

namespace tagd::mavlink {

enum class Firmware : std::uint8_t { kArduPilot = 3, kNone = 8, kPx4 = 12 };

enum class Axes : std::uint8_t { kLocalNed = 1, kBodyFrd = 12, kLocalFrd = 20 };

/// That of an onboard computer.
Message heartbeat();

Firmware firmware_in(const Message& heartbeat);

/// A question has only the asker's time, which the answer repeats.
struct Timesync {
  std::chrono::nanoseconds answerers_time;
  std::chrono::nanoseconds askers_time;
  Address target;  ///< Zeros stand for all.
};

Message to_message(const Timesync& sync);
Timesync timesync_in(const Message& message);

/// Asks for a message to be sent again and again.
Message stream_request(Address target, MessageId id, std::chrono::microseconds interval);

struct LandingTarget {
  std::chrono::nanoseconds time;
  Axes axes;
  Pose pose;                          ///< With those axes. A rotation of zeros is unknown.
  std::array<double, 3> from_body_m;  ///< Gives the angles and the distance.
};

Message to_message(const LandingTarget& target);

/// Along three axes, and then about them.
using Six = std::array<double, 6>;

struct Odometry {
  std::chrono::nanoseconds time;
  PoseEstimate body;  ///< In a frame with z down.
  Six speed;          ///< With the body's axes, as is its covariance.
  std::array<double, 36> speed_covariance;
};

Message to_message(const Odometry& odometry);

/// What an autopilot says of its own place, its own attitude, or both, in its local frame.
struct VehicleState {
  std::chrono::nanoseconds time;  ///< Since its boot.
  bool has_place;
  bool has_attitude;
  Pose pose;
  Six speed;  ///< Along the local axes, and about the body's.
};

/// Nothing for other messages, or for numbers that are not finite.
std::optional<VehicleState> vehicle_state_in(const Message& message);

}  // namespace tagd::mavlink
