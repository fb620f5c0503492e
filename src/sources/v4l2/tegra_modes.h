#pragma once

#include "sources/v4l2/v4l2_table.h"
#include "sources/v4l2/video_device.h"

// Tegra's driver takes a sensor's mode, stride and rate as controls of its own.

namespace tagd {

/// The mode that the user's controls name, if they do.
std::optional<std::int64_t> chosen_tegra_mode(const V4l2Request& request);

/// Comes before the format is set, since the driver then takes any size for this mode's. `mode` is
/// the index of the frame size.
void prepare_tegra_mode(VideoDevice& device, const V4l2Request& request, std::int64_t mode,
                        std::size_t row_bytes);

/// Comes after it, since the range depends on the mode. With 0 it sets the fastest rate. Returns
/// the rate that it got, or 0 if the sensor has no such control.
double set_tegra_rate(VideoDevice& device, double fps);

}  // namespace tagd
