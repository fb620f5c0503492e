#include "base/http/listen_address.h"

#include <arpa/inet.h>

#include <charconv>

#include "tagd/error.h"

namespace tagd {

std::optional<ListenAddress> parse_listen_address(const std::string& text) {
  if (text == "off") return std::nullopt;
  const std::size_t colon = text.rfind(':');
  ListenAddress address = {.host = text.substr(0, colon)};
  if (address.host == "localhost") address.host = "127.0.0.1";
  const bool is_v6 = address.host.starts_with('[') && address.host.ends_with(']');
  if (is_v6) address.host = address.host.substr(1, address.host.size() - 2);

  in6_addr bytes = {};
  const char* end = text.data() + text.size();
  const auto [rest, error] = std::from_chars(text.data() + (colon + 1), end, address.port);
  if (error != std::errc() || rest != end ||
      inet_pton(is_v6 ? AF_INET6 : AF_INET, address.host.c_str(), &bytes) != 1) {
    throw InputError("'" + text + "' is not an address and a port, such as 127.0.0.1:5800, or off");
  }
  return address;
}

std::string to_string(const ListenAddress& address) {
  const bool is_v6 = address.host.find(':') != std::string::npos;
  return (is_v6 ? '[' + address.host + ']' : address.host) + ':' + std::to_string(address.port);
}

}  // namespace tagd
