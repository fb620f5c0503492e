#pragma once

#include <string>

#include "base/settings/setting_values.h"

namespace tagd {

/// For a camera whose source is argus:NUMBER. Throws SettingsError.
std::string argus_pipeline(const SettingValues& camera);

}  // namespace tagd
