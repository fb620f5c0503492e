#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

// MAVLink's packets. tagd writes version 2, and also reads version 1, in which a link may start.

namespace tagd::mavlink {

enum class MessageId : std::uint16_t {
  kHeartbeat = 0,
  kAttitude = 30,
  kAttitudeQuaternion = 31,
  kLocalPositionNed = 32,
  kCommandLong = 76,
  kTimesync = 111,
  kLandingTarget = 149,
  kOdometry = 331,
};

struct Address {
  std::uint8_t system = 0;
  std::uint8_t component = 0;

  bool operator==(const Address&) const = default;
};

struct Message {
  MessageId id;
  std::string payload;  ///< One that was read has its trailing zeros back.
  Address sender = {};
};

std::string to_packet(const Message& message, std::uint8_t sequence);

/// Finds the packets in a stream. It holds back at most one, of 280 bytes, and checks no signature.
class PacketReader {
 public:
  /// Call `next` until it gives nothing, before the next bytes.
  void add(std::string_view bytes) { bytes_.erase(0, std::exchange(start_, 0)).append(bytes); }

  /// It passes over messages that have no MessageId.
  std::optional<Message> next();

  /// For the end of a datagram, which cuts off a packet that is not whole.
  void cut_off();

  /// Stretches of bytes that were no packet.
  [[nodiscard]] std::int64_t malformed() const { return malformed_; }

 private:
  void skip_garbage(std::size_t count_bytes);

  std::string bytes_;
  std::size_t start_ = 0;
  bool is_in_garbage_ = false;
  std::int64_t malformed_ = 0;
};

}  // namespace tagd::mavlink
