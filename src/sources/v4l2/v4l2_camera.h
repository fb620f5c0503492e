#pragma once

#include <memory>

#include "sources/v4l2/v4l2_table.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

/// Sets the mode and the controls, and starts streaming. An exposure or a gain that later settings
/// no longer ask for goes back to the driver's default. Throws CameraError.
std::unique_ptr<Source> open_v4l2_camera(std::unique_ptr<VideoDevice> device,
                                         const V4l2Request& request, PixelPool& pool);

}  // namespace tagd
