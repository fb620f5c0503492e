#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The JSON that peers send. Whoever receives it bounds its size.

namespace tagd {

inline constexpr int kMaxPeerJsonDepth = 16;

/// The server has a topic by this id, or no longer has it.
struct NtAnnouncement {
  std::string name;
  std::int64_t id = 0;
  bool exists = true;
};

struct NtControl {
  std::vector<NtAnnouncement> announcements;
  int malformed_entries = 0;
};

/// A text message of NetworkTables 4. Other methods are skipped. Throws InputError unless it is a
/// list.
NtControl parse_nt_control(std::string_view text);

/// What the receiver of results over UDP sends back. docs/udp.md describes each field.
struct UdpRequest {
  std::optional<double> heading_rad;
  std::optional<std::int64_t> time_ns;
  double age_ms = 0;
  std::optional<std::int64_t> ping;
};

/// Throws InputError.
UdpRequest parse_udp_request(std::string_view text);

}  // namespace tagd
