#pragma once

#include "base/host_port.h"
#include "base/settings/setting.h"

namespace tagd {

ValueType<std::vector<HostPort>> some_receivers();

struct UdpTable : SettingTable {
  Setting<std::vector<HostPort>> receivers =
      row("udp", some_receivers(), usually("off"), Restart::kOutput,
          "Sends each result there as a datagram.");
};

extern const UdpTable kUdp;

}  // namespace tagd
