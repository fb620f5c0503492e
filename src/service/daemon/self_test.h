#pragma once

#include <string>
#include <vector>

#include "pipeline/settings.h"
#include "pipeline/status/status.h"
#include "tagd/detector.h"

// The trials of `tagd check`.

namespace tagd {

/// Searches a rendered frame, and says how that went. Throws Error unless it finds exactly the tags
/// that were drawn, in their places.
std::string self_test(Backend backend);

struct CameraTrial {
  std::vector<CameraStatus> cameras;
  SetupStatus setup;
};

/// Streams live cameras side by side, until each has failed or has worked for that long.
CameraTrial try_cameras(const std::vector<CameraSettings>& cameras, std::chrono::seconds duration);

/// Plays the start of some other cameras' frames, as fast as it can, and passes over bad ones.
SetupStatus try_replay(const std::vector<CameraSettings>& cameras, std::chrono::seconds duration);

}  // namespace tagd
