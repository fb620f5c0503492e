#pragma once

#include "pipeline/settings.h"

namespace tagd {

/// Reads the list of cameras, each with `detector` as its defaults. Throws SettingsError.
std::vector<CameraSettings> read_cameras(const RawValue& list, const RawValue& detector,
                                         const Flags& flags);

/// Reads the file that the camera's values name, if any. Throws SettingsError.
std::optional<Calibration> calibration_of(const SettingValues& camera);

}  // namespace tagd
