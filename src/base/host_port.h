#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tagd {

struct HostPort {
  std::string host;  ///< A name, or a numeric address without brackets.
  std::uint16_t port = 0;

  bool operator==(const HostPort&) const = default;
};

/// Reads HOST:PORT, with an IPv6 host in brackets. The port may be left out if there is a usual
/// one. A listener allows port 0, which takes any free one. Throws InputError.
HostPort parse_host_port(const std::string& text, std::optional<std::uint16_t> usual_port = {},
                         std::uint16_t least_port = 1);

std::string to_string(const HostPort& place);

/// Whether it is an address of IPv4 or IPv6, and not a name.
bool is_numeric_host(const std::string& host);

}  // namespace tagd
