#pragma once

#include <memory>

#include "pipeline/source.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

/// Sets the mode and the controls, and starts memory-mapped streaming. Throws CameraError.
std::unique_ptr<Camera> open_v4l2_camera(std::unique_ptr<VideoDevice> device,
                                         const CameraRequest& request);

}  // namespace tagd
