#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/host_port.h"

// The settings of the NetworkTables output. docs/networktables.md describes each.

namespace tagd {

/// Of the messages that the robot's PhotonLib expects. With the wrong one, it throws.
enum class PhotonVersion : std::uint8_t { kOff, k2026, k2027 };

struct PhotonOptions {
  PhotonVersion version = PhotonVersion::k2026;
  /// PhotonLib in C++ takes the latency off twice, and is right only if it is told of none.
  bool reports_latency = true;
};

struct NetworkTablesOptions {
  std::vector<HostPort> servers;  ///< At least one.
  std::string table = "/tagd";
  PhotonOptions photon = {};
};

}  // namespace tagd
