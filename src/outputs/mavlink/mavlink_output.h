#pragma once

#include "base/settings/setting_values.h"
#include "outputs/mavlink/mavlink_table.h"

namespace tagd {

/// Waits a few seconds for a heartbeat on the link, and says whose it is. It sends no pose. Throws
/// Error.
std::string reach_autopilot(const SettingValues& values);

}  // namespace tagd
