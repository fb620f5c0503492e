#pragma once

#include <functional>

#include "base/system/child_process.h"
#include "pipeline/settings.h"
#include "sources/v4l2/camera_list.h"

namespace tagd {

/// What the set-up needs of the machine, and the seam at which tests put fakes.
struct SetupTools {
  std::function<std::vector<FoundCamera>()> find_cameras = tagd::find_cameras;
  std::function<Settings(Settings)> plug_in = std::identity();  ///< All settings pass through it.
  std::filesystem::path program = own_program();                ///< It runs the survey.
};

/// The cameras that are plugged in, each with the name of the one in the settings that it is.
std::string found_cameras_json(const SetupTools& tools, const Settings& settings);

/// A JPEG from a camera that is plugged in, and is not in the settings. It is open for about a
/// second, in a mode that leaves the bus to the others. Throws Error.
std::string picture_from(const std::string& source, const SetupTools& tools,
                         const Settings& settings);

}  // namespace tagd
