#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "base/guarded.h"
#include "base/host_port.h"

namespace tagd {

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
  struct Findings {
    std::vector<HostPort> addresses;
    std::chrono::nanoseconds next_search;
  };

  HostPort place_;
  std::shared_ptr<Guarded<Findings>> findings_;  ///< Shared with a search that may outlive this.
};

}  // namespace tagd
