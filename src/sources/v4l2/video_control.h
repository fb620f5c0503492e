#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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

/// The ids that only Tegra's camera driver has.
enum TegraControl : std::uint32_t {
  kTegraSensorMode = 0x009a2008,
  kTegraExposure = 0x009a200a,  ///< In microseconds.
  kTegraFrameRate = 0x009a200b,
  kTegraBypassMode = 0x009a2064,
  kTegraOverrideEnable = 0x009a2065,
  kTegraPreferredStride = 0x009a206e,
};

/// Those that can be set to a number. One whose query keeps failing is left out.
std::vector<VideoControl> list_controls(VideoDevice& device);

std::optional<VideoControl> find_control(VideoDevice& device, std::uint32_t id);
std::optional<std::int64_t> read_control(VideoDevice& device, const VideoControl& control);

/// Keeps the value within the control's range, and returns what is read back.
std::optional<std::int64_t> write_control(VideoDevice& device, const VideoControl& control,
                                          std::int64_t value);

}  // namespace tagd
