#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "pipeline/settings.h"

// What the dashboard lays over the settings. docs/dashboard.md describes the JSON.

namespace tagd {

/// Any longer, and a camera could seem hung to a pipeline that was started for a short one.
inline constexpr double kMaxOverriddenExposureMs = 100;
inline constexpr double kMinExposureMs = 0.1;

struct CameraOverrides {
  std::optional<double> exposure_ms;
  std::optional<std::int64_t> gain;

  bool operator==(const CameraOverrides&) const = default;
};

struct Overrides {
  std::map<std::string, CameraOverrides> cameras;  ///< By name, as JSON shows it.
  std::optional<bool> is_recording;

  bool operator==(const Overrides&) const = default;
};

/// Takes each value that the JSON gives, and takes back each that it gives as null. Throws
/// InputError.
Overrides patched(Overrides overrides, std::string_view json);

/// With the version of the format. `patched` reads it back.
std::string to_json(const Overrides& overrides);

/// Less those that a flag contradicts: whoever types one means it.
Overrides yield_to_flags(Overrides overrides, const Settings& settings);

/// Throws InputError for one that would do nothing under these settings.
void check_overrides(const Overrides& overrides, const Settings& settings);

/// Whether it has an exposure and a gain that tagd can set.
bool is_adjustable(const CameraSettings& camera);

/// That of the settings, or else one in the state folder. Empty if there is nowhere to record.
std::filesystem::path recording_folder_of(const Settings& settings);

/// For the outputs. A camera takes its own overrides while it streams.
Settings overridden(Settings settings, const Overrides& overrides);
CameraRequest overridden(CameraRequest request, const CameraOverrides& overrides);

}  // namespace tagd
