#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "sources/v4l2/v4l2_table.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

struct VideoControl {
  std::string name;  ///< As v4l2-ctl spells it, such as power_line_frequency.
  std::uint32_t id = 0;
  std::int64_t least = 0;
  std::int64_t most = 0;
  std::int64_t usual = 0;  ///< The driver's default.
  bool is_64_bit = false;
};

/// Those that can be set to a number.
std::vector<VideoControl> list_controls(VideoDevice& device);

/// Sets the requested controls, and notes in `facts` what it reads back, and the ranges of the
/// exposure and the gain. A control that is missing
/// or takes another value is a warning there: a camera with the wrong gain still beats none.
/// Returns the exposure time, or 0 if it is unknown.
std::chrono::nanoseconds set_controls(VideoDevice& device, const V4l2Request& request,
                                      CameraFacts& facts);

/// Gives the exposure and the gain their defaults, if `before` has them and `after` does not.
void release_controls(VideoDevice& device, const V4l2Request& before, const V4l2Request& after);

}  // namespace tagd
