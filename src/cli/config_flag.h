#pragma once

#include "cli/command.h"
#include "pipeline/settings.h"

namespace tagd {

struct ConfigTable : SettingTable {
  Setting<std::filesystem::path> file =
      flag("config", a_path("a YAML file"), kUnset, "The settings. Other flags override them.");
};

extern const ConfigTable kConfig;

/// For `run` and `check`: --config, and the flag of every setting.
Rows daemon_flags();

/// Throws SettingsError.
Settings daemon_settings(const Arguments& arguments);

}  // namespace tagd
