#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace tagd {

struct HostPort {
  std::string host;  ///< A name, or a numeric address without brackets.
  std::uint16_t port = 0;

  bool operator==(const HostPort&) const = default;
};

/// Reads HOST:PORT, with an IPv6 host in brackets. The port may be left out unless the usual one is
/// 0. Throws InputError.
HostPort parse_host_port(const std::string& text, std::uint16_t usual_port = 0);

std::string to_string(const HostPort& place);

inline constexpr std::uint16_t kNetworkTablesPort = 5810;

/// For a team's number, the places where its robot may be; otherwise that host. Throws InputError.
std::vector<HostPort> robot_hosts(const std::string& host_or_team);

/// Keeps the addresses of a host up to date, and never makes its caller wait for a name server.
class HostLookup {
 public:
  static constexpr std::size_t kMaxAddresses = 4;
  static constexpr std::chrono::seconds kRefreshTime{1};

  explicit HostLookup(HostPort place);

  /// The last numeric ones that were found, IPv4 first. Any thread may ask, which starts a new
  /// search if the last ended a while ago.
  [[nodiscard]] std::vector<HostPort> addresses() const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;
};

}  // namespace tagd
