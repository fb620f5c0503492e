#pragma once

#include <memory>
#include <string>

#include "pipeline/source.h"

namespace tagd {

/// Plays a pipeline as gst-launch-1.0 would. tagd adds the sink, unless it ends in an appsink.
/// It runs in a process of its own: a pipeline can crash, hang or print, and a process that has
/// lost Argus never gets it back. That process ends with the calling thread. Throws CameraError.
std::unique_ptr<Source> open_gst_camera(const std::string& description, PixelPool& pool);

}  // namespace tagd
