#include "base/host_lookup.h"

#include <algorithm>
#include <thread>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "base/clock.h"

namespace tagd {
namespace {

constexpr auto kNever = std::chrono::nanoseconds::max();

std::vector<HostPort> resolve(const HostPort& place) try {
  using Resolver = boost::asio::ip::tcp::resolver;
  boost::asio::io_context context;
  std::vector<HostPort> found;
  for (const auto& entry : Resolver(context).resolve(place.host, "", Resolver::flags())) {
    found.push_back({entry.endpoint().address().to_string(), place.port});
  }
  std::stable_partition(found.begin(), found.end(), [](const HostPort& one) {
    return one.host.find(':') == std::string::npos;
  });
  found.resize(std::min(found.size(), HostLookup::kMaxAddresses));
  return found;
} catch (const boost::system::system_error&) {
  return {};
}

}  // namespace

HostLookup::HostLookup(HostPort place)
    : place_(std::move(place)),
      findings_(std::make_shared<Guarded<Findings>>(
          is_numeric_host(place_.host) ? Findings{{place_}, kNever} : Findings{})) {}

std::vector<HostPort> HostLookup::addresses() const {
  const auto known = findings_->lock();
  if (monotonic_now() < known->next_search) return known->addresses;
  try {
    // Detached, since nothing can end a resolver's wait of many seconds, and a stop must not wait.
    std::thread([place = place_, findings = findings_] {
      std::vector<HostPort> found = resolve(place);
      const auto later = findings->lock();
      if (!found.empty()) later->addresses = std::move(found);
      later->next_search = monotonic_now() + kRefreshTime;
    }).detach();
    known->next_search = kNever;
  } catch (const std::system_error&) {
    // There is no thread to be had, and the next call tries again.
  }
  return known->addresses;
}

}  // namespace tagd
