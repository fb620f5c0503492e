#pragma once

#include <string>
#include <vector>

#include "pipeline/settings.h"

namespace tagd {

/// The flags of `run` and `check`.
std::vector<std::string> settings_flags();

/// Those of these flags that the command line gave.
Flags given_flags(const std::vector<std::string>& names);

/// The file of --config, with the other flags laid over it. Throws SettingsError or UsageError.
Settings settings_from_flags();

}  // namespace tagd
