#pragma once

#include <memory>
#include <string>

#include "pipeline/source.h"

namespace tagd {

/// Plays a pipeline as gst-launch-1.0 would. tagd adds the sink, unless it ends in an appsink.
/// Throws CameraError.
std::unique_ptr<Source> open_gst_camera(const std::string& description, PixelPool& pool);

}  // namespace tagd
