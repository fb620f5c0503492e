#pragma once

#include <variant>

#include "base/host_port.h"
#include "base/settings/setting.h"

namespace tagd {

struct SerialLine {
  std::filesystem::path device;
  int baud = 0;

  bool operator==(const SerialLine&) const = default;
};

/// Nothing for off.
using LinkAddress = std::optional<std::variant<HostPort, SerialLine>>;

ValueType<LinkAddress> a_link();

/// As the setting is written.
std::string to_string(const std::variant<HostPort, SerialLine>& address);

struct MavlinkTable : SettingTable {
  Setting<LinkAddress> link = row(with_flag("link", "mavlink"), a_link(), usually("off"),
                                  Restart::kOutput, "The way to an autopilot.");
  Setting<std::string> landing_target =
      row("landing_target", a_text("a tag's id, FAMILY:ID, or a bundle's name"), kUnset,
          Restart::kOutput, "What to land on.");
  Setting<std::int64_t> system = row(with_flag("system", "mavlink_system"), an_integer(1, 255),
                                     otherwise("the first that is heard"), Restart::kOutput,
                                     "The vehicle's system id, on a link that has several.");
};

extern const MavlinkTable kMavlink;

}  // namespace tagd
