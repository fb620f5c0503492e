#pragma once

#include "base/settings/raw_value.h"

// The keys of the outputs to robots. They throw SettingsError.

namespace tagd {

std::optional<NetworkTablesOptions> read_networktables(const Setting& section, const Flags& flags);

std::vector<HostPort> read_udp(const Setting& value);

}  // namespace tagd
