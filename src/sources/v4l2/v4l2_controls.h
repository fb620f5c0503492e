#pragma once

#include <chrono>

#include "sources/v4l2/v4l2_table.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

/// Sets the requested controls, and notes in `facts` what it reads back, and the ranges of the
/// exposure and the gain. A control that is missing or takes another value is a warning there: a
/// camera with the wrong gain still beats none. Returns the exposure time, or 0 if it is unknown.
std::chrono::nanoseconds set_controls(VideoDevice& device, const V4l2Request& request,
                                      CameraFacts& facts);

/// Gives the exposure and the gain their defaults, if `before` has them and `after` does not.
void release_controls(VideoDevice& device, const V4l2Request& before, const V4l2Request& after);

}  // namespace tagd
