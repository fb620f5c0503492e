#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/host_port.h"
#include "base/http/http_message.h"

// Who may read and who may change. docs/reference/http.md gives the reasons.

namespace tagd {

enum class Permission : std::uint8_t {
  kGranted,
  kNeedsToken,  ///< There is one, and the request lacks it or has another.
  kReadOnly,    ///< There is none, and the network can reach the server.
};

class Access {
 public:
  /// The token may be empty. `allowed_hosts` are names beyond those that are always safe.
  Access(const HostPort& address, std::string token, std::vector<std::string> allowed_hosts);

  /// Refuses what a browser sends on behalf of another site's page.
  [[nodiscard]] std::optional<HttpResponse> refuse_foreign(const HttpRequest& request) const;

  [[nodiscard]] Permission permission_to_change(const HttpRequest& request) const;

  bool operator==(const Access&) const = default;

 private:
  [[nodiscard]] bool is_listed(const std::string& name) const;
  [[nodiscard]] bool is_own(const std::string& name) const;

  bool is_loopback_;
  std::string token_;
  std::vector<std::string> allowed_hosts_;
};

}  // namespace tagd
