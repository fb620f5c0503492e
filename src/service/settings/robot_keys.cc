#include "service/settings/robot_keys.h"

#include <algorithm>

namespace tagd {
namespace {

constexpr std::size_t kMaxHosts = 8;
constexpr std::size_t kMaxTableBytes = 128;

/// One, a list, or `off` for none.
std::vector<Setting> hosts_in(const Setting& value) {
  std::vector<Setting> items = value.items();
  if (items.size() > kMaxHosts) value.fail("it takes at most " + std::to_string(kMaxHosts));
  if (items.size() == 1 && items[0].text() == "off") items.clear();
  return items;
}

std::string read_table(const Setting& value) {
  std::string table = value.text();
  if (!table.starts_with('/') || table.ends_with('/') || table.size() > kMaxTableBytes) {
    value.fail("it must be a path such as /tagd, of at most " + std::to_string(kMaxTableBytes) +
               " bytes");
  }
  return table;
}

}  // namespace

std::optional<NetworkTablesOptions> read_networktables(const Setting& section, const Flags& flags) {
  const Section keys(section, {"server", "table", "photonlib", "photonlib_latency"}, flags);
  NetworkTablesOptions options;
  if (const auto v = keys["table"]) options.table = read_table(*v);
  if (const auto v = keys["photonlib"]) {
    options.photon.version = v->enumerator<PhotonVersion>({"off", "2026", "2027"});
  }
  if (const auto v = keys["photonlib_latency"]) options.photon.reports_latency = v->boolean();

  const std::optional<Setting> server =
      flags.contains("networktables") ? Setting::of_flag("networktables", flags.at("networktables"))
                                      : keys["server"];
  if (!server) {
    if (!section.entries().empty()) section.fail("it needs a server: a team's number or a host");
    if (const auto v = keys["photonlib"]) v->fail("it needs --networktables");
    return std::nullopt;
  }
  for (const Setting& item : hosts_in(*server)) {
    const std::vector<HostPort> hosts = item.checked([&] { return robot_hosts(item.text()); });
    options.servers.insert(options.servers.end(), hosts.begin(), hosts.end());
  }
  return options.servers.empty() ? std::nullopt : std::optional(options);
}

std::vector<HostPort> read_udp(const Setting& value) {
  std::vector<HostPort> receivers;
  for (const Setting& item : hosts_in(value)) {
    const HostPort receiver = item.checked([&] { return parse_host_port(item.text()); });
    if (std::ranges::count(receivers, receiver) > 0) item.fail("it is there twice");
    receivers.push_back(receiver);
  }
  return receivers;
}

}  // namespace tagd
