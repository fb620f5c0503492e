#include "outputs/networktables/networktables_table.h"

#include <array>

namespace tagd {
namespace {

constexpr std::uint16_t kPort = 5810;
constexpr int kMaxTeam = 25'599;  ///< 10.255.99.2
constexpr std::size_t kMaxServers = 8;
constexpr std::size_t kMaxTableBytes = 128;

std::vector<std::string> hosts_of_team(std::int64_t team) {
  const std::string roborio = "roboRIO-" + std::to_string(team) + "-FRC";
  return {"10." + std::to_string(team / 100) + '.' + std::to_string(team % 100) + ".2",
          roborio + ".local",
          roborio + ".lan",
          roborio + ".frc-field.local",
          "172.22.11.2",  // A roboRIO's USB port.
          "172.27.0.1",   // A SystemCore's USB port,
          "172.30.0.1"};  // and its own Wi-Fi.
}

std::vector<HostPort> read_robots(const RawValue& list) {
  const std::vector<RawValue> items = list.items();
  if (items.size() > kMaxServers) list.fail("it takes at most " + std::to_string(kMaxServers));
  if (items.size() == 1 && items[0].text() == "off") return {};
  std::vector<HostPort> places;
  for (const RawValue& item : items) {
    if (item.text().find_first_not_of("0123456789") != std::string::npos) {
      places.push_back(item.checked([&] { return parse_host_port(item.text(), kPort); }));
      continue;
    }
    for (const std::string& host : hosts_of_team(item.integer(1, kMaxTeam)))
      places.push_back({host, kPort});
  }
  return places;
}

std::string read_table_path(const RawValue& value) {
  std::string table = value.text();
  if (!table.starts_with('/') || table.ends_with('/') || table.size() > kMaxTableBytes) {
    value.fail("it must be a path such as /tagd, of at most " + std::to_string(kMaxTableBytes) +
               " bytes");
  }
  return table;
}

}  // namespace

ValueType<std::vector<HostPort>> some_robots() {
  return {"a team's number, or up to 8 of HOST[:PORT], or off", read_robots};
}

ValueType<PhotonVersion> a_photon_version() {
  using enum PhotonVersion;
  const Names names = {"off", "2025", "2026", "2027"};
  const auto parse = [names](const RawValue& value) {
    return std::array{kOff, k2026, k2026, k2027}.at(value.one_of(names));
  };
  return {list_of_choices(names), parse, {names}};
}

ValueType<std::string> a_table_path() { return {"a path of up to 128 bytes", read_table_path}; }

const NetworkTablesTable kNetworkTables{SettingTable("networktables")};

NetworkTablesOptions networktables_options(const SettingValues& values) {
  return {values[kNetworkTables.server],
          values[kNetworkTables.table],
          {values[kNetworkTables.photonlib], values[kNetworkTables.photonlib_latency]}};
}

}  // namespace tagd
