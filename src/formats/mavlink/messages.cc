#include "formats/mavlink/messages.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "base/bytes.h"

// On the wire, fields go by size with the largest first. Later extensions follow as they came.

namespace tagd::mavlink {
namespace {

using namespace std::chrono_literals;

void put_floats(ByteWriter& out, std::span<const double> values) {
  for (const double value : values) out.number<float>(static_cast<float>(value));
}

void put_bytes(ByteWriter& out, std::initializer_list<std::uint8_t> bytes) {
  for (const std::uint8_t byte : bytes) out.number<std::uint8_t>(byte);
}

void put_upper_triangle(ByteWriter& out, std::span<const double, 36> matrix) {
  for (std::size_t row = 0; row < 6; ++row) put_floats(out, matrix.subspan(7 * row, 6 - row));
}

void take_floats(ByteReader& in, std::span<double> values) {
  for (double& value : values) value = in.number<float>();
}

std::uint8_t code_of(Axes axes) { return static_cast<std::uint8_t>(axes); }

std::optional<VehicleState> state_in_odometry(ByteReader in) {
  constexpr std::uint64_t kMaxTimeUs = std::uint64_t{1} << 51;
  VehicleState state = {1us * std::min(in.number<std::uint64_t>(), kMaxTimeUs), true, true, {}, {}};
  take_floats(in, state.pose.translation_m);
  take_floats(in, state.pose.rotation);
  take_floats(in, state.speed);
  in.raw(2 * sizeof(std::array<float, 21>));
  if (in.number<std::uint8_t>() != code_of(Axes::kLocalNed)) return std::nullopt;
  if (in.number<std::uint8_t>() != code_of(Axes::kLocalNed)) {
    const Pose turn = {{}, state.pose.rotation};
    std::ranges::copy(turn.transform({state.speed[0], state.speed[1], state.speed[2]}),
                      state.speed.begin());
  }
  return state;
}

std::optional<VehicleState> state_in(const Message& message) {
  ByteReader in(message.payload);
  if (message.id == MessageId::kOdometry) return state_in_odometry(in);
  const bool is_place = message.id == MessageId::kLocalPositionNed;
  VehicleState state = {1ms * in.number<std::uint32_t>(), is_place, !is_place, {}, {}};
  if (is_place) {
    take_floats(in, state.pose.translation_m);
  } else if (message.id == MessageId::kAttitudeQuaternion) {
    take_floats(in, state.pose.rotation);
  } else if (message.id == MessageId::kAttitude) {
    std::array<double, 3> angles_deg;
    for (double& angle_deg : angles_deg) angle_deg = in.number<float>() * 180 / std::numbers::pi;
    state.pose = pose_from_angles({}, angles_deg[0], angles_deg[1], angles_deg[2]);
  } else {
    return std::nullopt;
  }
  take_floats(in, std::span(state.speed).subspan(is_place ? 0 : 3, 3));
  return state;
}

double length_of(std::span<const double> vector) {
  return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0));
}

}  // namespace

Message heartbeat() {
  constexpr std::uint8_t kOnboardController = 18;
  constexpr std::uint8_t kActive = 4;
  constexpr std::uint8_t kProtocolVersion = 3;
  ByteWriter out;
  put_bytes(out.number<std::uint32_t>(0),
            {kOnboardController, static_cast<std::uint8_t>(Firmware::kNone), 0, kActive,
             kProtocolVersion});
  return {MessageId::kHeartbeat, out.take()};
}

Firmware firmware_in(const Message& heartbeat) {
  return static_cast<Firmware>(heartbeat.payload.at(5));
}

Message to_message(const Timesync& sync) {
  ByteWriter out;
  out.number<std::int64_t>(sync.answerers_time.count())
      .number<std::int64_t>(sync.askers_time.count());
  put_bytes(out, {sync.target.system, sync.target.component});
  return {MessageId::kTimesync, out.take()};
}

Timesync timesync_in(const Message& message) {
  ByteReader in(message.payload);
  return {1ns * in.number<std::int64_t>(),
          1ns * in.number<std::int64_t>(),
          {in.number<std::uint8_t>(), in.number<std::uint8_t>()}};
}

Message stream_request(Address target, MessageId id, std::chrono::microseconds interval) {
  constexpr std::uint16_t kSetMessageInterval = 511;
  ByteWriter out;
  put_floats(out,
             std::array<double, 7>{static_cast<double>(id), static_cast<double>(interval.count())});
  put_bytes(out.number<std::uint16_t>(kSetMessageInterval), {target.system, target.component, 0});
  return {MessageId::kCommandLong, out.take()};
}

Message to_message(const LandingTarget& target) {
  constexpr std::uint8_t kFiducialMarker = 2;
  const auto [forward_m, right_m, down_m] = target.from_body_m;
  ByteWriter out;
  out.number<std::uint64_t>(target.time / 1us);
  // The angles are as in the picture of a camera that looks down, with its top forward.
  put_floats(out, std::array{std::atan2(right_m, down_m), std::atan2(-forward_m, down_m),
                             length_of(target.from_body_m), 0.0, 0.0});
  put_bytes(out, {0, code_of(target.axes)});
  put_floats(out, target.pose.translation_m);
  put_floats(out, target.pose.rotation);
  put_bytes(out, {kFiducialMarker, 1});  // The position is valid.
  return {MessageId::kLandingTarget, out.take()};
}

Message to_message(const Odometry& odometry) {
  constexpr std::uint8_t kVision = 2;
  ByteWriter out;
  out.number<std::uint64_t>(odometry.time / 1us);
  put_floats(out, odometry.body.pose.translation_m);
  put_floats(out, odometry.body.pose.rotation);
  put_floats(out, odometry.speed);
  put_upper_triangle(out, odometry.body.covariance);
  put_upper_triangle(out, odometry.speed_covariance);
  put_bytes(out, {code_of(Axes::kLocalFrd), code_of(Axes::kBodyFrd), 0, kVision});
  return {MessageId::kOdometry, out.take()};
}

std::optional<VehicleState> vehicle_state_in(const Message& message) {
  std::optional<VehicleState> state = state_in(message);
  if (!state || !std::isfinite(length_of(state->pose.translation_m)) ||
      !(std::abs(length_of(state->pose.rotation) - 1) < 0.02)) {
    return std::nullopt;
  }
  if (!std::isfinite(length_of(state->speed))) state->speed = {};
  return state;
}

}  // namespace tagd::mavlink
