#pragma once

#include <string>

#include "base/settings/setting.h"

namespace tagd {

/// Those that stand in a camera's entry, of every kind of source.
Rows camera_rows();

/// Those of the outputs and the service.
Rows daemon_rows();

/// Every setting, in the order of the help and the docs.
Rows all_rows();

/// What it is for, what it takes, and what holds without it.
std::string describe(const SettingRow& row);

/// In Markdown, as docs/reference/settings.md has them.
std::string settings_tables();

}  // namespace tagd
