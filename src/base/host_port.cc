#include "base/host_port.h"

#include <string_view>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.

#include <boost/asio/ip/address.hpp>

#include "base/text.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxHostBytes = 253;
constexpr std::string_view kNameCharacters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_";

bool has_only(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

}  // namespace

HostPort parse_host_port(const std::string& text, std::optional<std::uint16_t> usual_port,
                         std::uint16_t least_port) {
  const auto refusal = [&](const char* cause) { return InputError("'" + text + "' " + cause); };
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  std::string host = text.substr(0, colon);
  const bool has_brackets = host.starts_with('[') && host.ends_with(']');
  if (has_brackets) {
    host = host.substr(1, host.size() - 2);
  } else if (!has_only(host, kNameCharacters) || host.size() > kMaxHostBytes) {
    throw refusal("does not start with a host's name or address; one of IPv6 goes in brackets");
  }
  const std::optional<std::uint16_t> port =
      colon == std::string::npos ? usual_port
                                 : parse_integer<std::uint16_t>(text.substr(colon + 1));
  if (!port || *port < least_port) throw refusal("needs a port from 1 to 65535, as in HOST:PORT");
  // A resolver would read 10.12.034.2 as octal, and 10.12.34 as 10.12.0.34.
  if ((has_brackets || has_only(host, "0123456789.")) && !is_numeric_host(host)) {
    throw refusal("has no valid address; write it in full, without leading zeros");
  }
  return {host, *port};
}

std::string to_string(const HostPort& place) {
  const bool is_ipv6 = place.host.find(':') != std::string::npos;
  return (is_ipv6 ? '[' + place.host + ']' : place.host) + ':' + std::to_string(place.port);
}

bool is_numeric_host(const std::string& host) {
  boost::system::error_code error;
  boost::asio::ip::make_address(host, error);
  return !error;
}

}  // namespace tagd
