#include "base/host_port.h"

#include <netdb.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>

#include "base/clock.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr int kMaxTeam = 25'599;  ///< 10.255.99.2
constexpr std::size_t kMaxHostBytes = 253;
constexpr auto kNever = std::chrono::nanoseconds::max();

bool has_only(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == std::string_view::npos;
}

std::optional<int> number_up_to(std::string_view text, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_whole = error == std::errc() && end == text.data() + text.size();
  return is_whole && number >= 1 && number <= most ? std::optional(number) : std::nullopt;
}

std::vector<HostPort> look_up(const HostPort& place, int flags) {
  addrinfo hints = {};
  hints.ai_flags = flags;
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* first = nullptr;
  if (getaddrinfo(place.host.c_str(), nullptr, &hints, &first) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> list(first, freeaddrinfo);
  std::vector<HostPort> found;
  for (const int family : {AF_INET, AF_INET6}) {
    for (const addrinfo* entry = first; entry; entry = entry->ai_next) {
      std::array<char, NI_MAXHOST> text;
      if (entry->ai_family == family && found.size() < HostLookup::kMaxAddresses &&
          getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(), nullptr, 0,
                      NI_NUMERICHOST) == 0) {
        found.push_back({text.data(), place.port});
      }
    }
  }
  return found;
}

}  // namespace

HostPort parse_host_port(const std::string& text, std::uint16_t usual_port) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError("'" + text + "' " + cause);
  };
  const std::size_t colon = text.ends_with(']') ? std::string::npos : text.rfind(':');
  HostPort place = {text.substr(0, colon), usual_port};
  if (place.host.starts_with('[') && place.host.ends_with(']')) {
    place.host = place.host.substr(1, place.host.size() - 2);
  } else if (!has_only(place.host,
                       "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-_") ||
             place.host.size() > kMaxHostBytes) {
    refuse("does not start with a host's name or address; one of IPv6 goes in brackets");
  }
  // The resolver would read 10.12.034.2 as octal, and 10.12.34 as 10.12.0.34.
  const std::vector<HostPort> numeric = look_up(place, AI_NUMERICHOST);
  if (text.starts_with('[')
          ? numeric.empty()
          : has_only(place.host, "0123456789.") && numeric != std::vector{place}) {
    refuse("has no valid address; write it in full, without leading zeros");
  }
  if (colon != std::string::npos) {
    place.port = number_up_to(std::string_view(text).substr(colon + 1), UINT16_MAX).value_or(0);
  }
  if (place.port == 0) refuse("needs a port from 1 to 65535, as in HOST:PORT");
  return place;
}

std::string to_string(const HostPort& place) {
  const bool is_ipv6 = place.host.find(':') != std::string::npos;
  return (is_ipv6 ? '[' + place.host + ']' : place.host) + ':' + std::to_string(place.port);
}

std::vector<HostPort> robot_hosts(const std::string& host_or_team) {
  if (!has_only(host_or_team, "0123456789")) {
    return {parse_host_port(host_or_team, kNetworkTablesPort)};
  }
  const std::optional<int> team = number_up_to(host_or_team, kMaxTeam);
  if (!team) throw InputError("a team's number is from 1 to " + std::to_string(kMaxTeam));
  const std::string roborio = "roboRIO-" + std::to_string(*team) + "-FRC";
  std::vector<HostPort> places;
  for (const std::string& host : std::initializer_list<std::string>{
           "10." + std::to_string(*team / 100) + '.' + std::to_string(*team % 100) + ".2",
           roborio + ".local", roborio + ".lan", roborio + ".frc-field.local",
           "172.22.11.2",  // A roboRIO's USB port.
           "172.27.0.1",   // A SystemCore's USB port,
           "172.30.0.1"})  // and its own Wi-Fi.
    places.push_back({host, kNetworkTablesPort});
  return places;
}

struct HostLookup::Shared {
  HostPort place;
  std::mutex mutex;
  std::vector<HostPort> addresses;
  std::chrono::nanoseconds next_search = {};
};

HostLookup::HostLookup(HostPort place) : shared_(std::make_shared<Shared>()) {
  shared_->addresses = look_up(place, AI_NUMERICHOST);
  shared_->place = std::move(place);
  if (!shared_->addresses.empty()) shared_->next_search = kNever;
}

std::vector<HostPort> HostLookup::addresses() const {
  const std::lock_guard lock(shared_->mutex);
  if (monotonic_now() < shared_->next_search) return shared_->addresses;
  try {
    // Detached, since nothing can end getaddrinfo's wait of many seconds, and a stop must not wait.
    std::thread([shared = shared_] {
      std::vector<HostPort> found = look_up(shared->place, 0);
      const std::lock_guard late_lock(shared->mutex);
      if (!found.empty()) shared->addresses = std::move(found);
      shared->next_search = monotonic_now() + kRefreshTime;
    }).detach();
    shared_->next_search = kNever;
  } catch (const std::system_error&) {
    // There is no thread to be had, and the next call tries again.
  }
  return shared_->addresses;
}

}  // namespace tagd
