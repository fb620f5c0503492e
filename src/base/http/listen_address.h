#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tagd {

struct ListenAddress {
  std::string host = "127.0.0.1";  ///< A numeric IPv4 or IPv6 address.
  std::uint16_t port = 5800;       ///< 0 takes any free one.

  bool operator==(const ListenAddress&) const = default;
};

/// Reads HOST:PORT, with an IPv6 host in brackets, or "off", which gives nothing. The only name
/// that it takes is localhost, so that no start waits for DNS. Throws InputError.
std::optional<ListenAddress> parse_listen_address(const std::string& text);

std::string to_string(const ListenAddress& address);

}  // namespace tagd
