#pragma once

#include <vector>

#include "base/settings/raw_value.h"

namespace tagd {

/// Reads the list of cameras, each with `detector` as its defaults. Throws SettingsError.
std::vector<CameraSettings> read_cameras(const Setting& list,
                                         const std::optional<Setting>& detector,
                                         const Flags& flags);

}  // namespace tagd
