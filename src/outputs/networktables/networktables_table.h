#pragma once

#include "base/host_port.h"
#include "base/settings/setting_values.h"

namespace tagd {

/// Of the messages that the robot's PhotonLib expects. With the wrong one, it throws.
enum class PhotonVersion : std::uint8_t { kOff, k2026, k2027 };

/// A team's number stands for all the places where its robot may be.
ValueType<std::vector<HostPort>> some_robots();

ValueType<std::string> a_table_path();

/// 2025 has the messages of 2026.
ValueType<PhotonVersion> a_photon_version();

struct NetworkTablesTable : SettingTable {
  Setting<std::vector<HostPort>> server =
      row(with_flag("server", "networktables"), some_robots(), usually("off"), Restart::kOutput,
          "The robot to publish to.");
  Setting<std::string> table = row(without_flag("table"), a_table_path(), usually("/tagd"),
                                   Restart::kOutput, "Where tagd's own topics go.");
  Setting<PhotonVersion> photonlib = row("photonlib", a_photon_version(), usually("2026"),
                                         Restart::kOutput, "The version of the robot's PhotonLib.");
  Setting<bool> photonlib_latency =
      row(without_flag("photonlib_latency"), a_switch(), usually("true"), Restart::kOutput,
          "Tells PhotonLib the latency. In C++ it takes that off twice, so give false there.");
};

extern const NetworkTablesTable kNetworkTables;

struct PhotonOptions {
  PhotonVersion version = PhotonVersion::k2026;
  bool reports_latency = true;
};

struct NetworkTablesOptions {
  std::vector<HostPort> servers;
  std::string table = "/tagd";
  PhotonOptions photon = {};
};

NetworkTablesOptions networktables_options(const SettingValues& values);

}  // namespace tagd
