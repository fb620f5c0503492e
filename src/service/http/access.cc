#include "service/http/access.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <climits>
#include <string_view>
#include <utility>

#include "base/text.h"

namespace tagd {
namespace {

/// Of HOST or HOST:PORT, without the brackets of an IPv6 address or the dot of DNS's root.
std::string name_in(const std::string& authority) {
  if (authority.starts_with('[')) return authority.substr(1, authority.find(']') - 1);
  std::string name = lower_case(authority.substr(0, authority.find(':')));
  if (name.ends_with('.')) name.pop_back();
  return name;
}

std::string machine_name() {
  std::array<char, HOST_NAME_MAX + 1> name = {};
  gethostname(name.data(), name.size() - 1);
  return lower_case(name.data());
}

/// Its time depends on the length of the guess alone.
bool is_same_secret(std::string_view guess, std::string_view secret) {
  volatile std::size_t difference = guess.size() ^ secret.size();
  for (std::size_t i = 0; i < guess.size(); ++i) {
    difference = difference | static_cast<unsigned char>(guess[i] ^ secret[i % secret.size()]);
  }
  return difference == 0;
}

}  // namespace

Access::Access(const HostPort& address, std::string token, std::vector<std::string> allowed_hosts)
    : is_loopback_(address.host.starts_with("127.") || address.host == "::1"),
      token_(std::move(token)),
      allowed_hosts_(std::move(allowed_hosts)) {
  for (std::string& host : allowed_hosts_) host = name_in(host);
}

std::optional<HttpResponse> Access::refuse_foreign(const HttpRequest& request) const {
  // Every browser sends a Host, and an Origin with whatever is not a plain GET.
  if (!request.host.empty() && !is_own(name_in(request.host))) {
    return refusal(403,
                   "tagd does not know itself by this name; use its address, or add the "
                   "name to allowed_hosts in its settings");
  }
  if (request.origin.empty()) return std::nullopt;
  const std::size_t scheme_end = request.origin.find("://");
  if (scheme_end != std::string::npos) {
    const std::string site = lower_case(request.origin.substr(scheme_end + 3));
    if (site == lower_case(request.host) || is_listed(name_in(site))) return std::nullopt;
  }
  return refusal(403, "another site's page may use tagd only if its name is in allowed_hosts");
}

Permission Access::permission_to_change(const HttpRequest& request) const {
  if (token_.empty()) return is_loopback_ ? Permission::kGranted : Permission::kReadOnly;
  constexpr std::string_view kScheme = "bearer ";
  const bool has_token = lower_case(request.authorization).starts_with(kScheme) &&
                         is_same_secret(request.authorization.substr(kScheme.size()), token_);
  return has_token ? Permission::kGranted : Permission::kNeedsToken;
}

bool Access::is_listed(const std::string& name) const {
  return std::ranges::count(allowed_hosts_, name) > 0;
}

/// No stranger on the internet can point one of these at this machine. A neighbour can claim any
/// name under .local, which gains it something only if it cannot connect directly.
bool Access::is_own(const std::string& name) const {
  if (is_numeric_host(name) || name == "localhost" || is_listed(name)) return true;
  const std::string machine = machine_name();
  return name == machine || name == machine + ".local" ||
         (!is_loopback_ && name.ends_with(".local"));
}

}  // namespace tagd
