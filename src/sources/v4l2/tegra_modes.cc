#include "sources/v4l2/tegra_modes.h"

#include <algorithm>
#include <cmath>

#include "sources/v4l2/video_control.h"

namespace tagd {
namespace {

constexpr std::size_t kRowAlignmentBytes = 64;

void set_if_present(VideoDevice& device, TegraControl id, std::int64_t value) {
  if (const auto control = find_control(device, id)) write_control(device, *control, value);
}

std::optional<std::int64_t> users_value(const V4l2Request& request, const std::string& name) {
  const auto found = std::ranges::find(request.controls, name, &ControlValues::value_type::first);
  return found == request.controls.end() ? std::nullopt : std::optional(found->second);
}

/// Each sensor's device tree chooses its own, and only the range shows which.
double units_per_fps(const VideoControl& rate) {
  constexpr double kMaxFps = 2000;
  double units = 1;
  while (static_cast<double>(rate.most) > kMaxFps * units) units *= 1000;
  return units;
}

}  // namespace

std::optional<std::int64_t> chosen_tegra_mode(const V4l2Request& request) {
  return users_value(request, "sensor_mode");
}

void prepare_tegra_mode(VideoDevice& device, const V4l2Request& request, std::int64_t mode,
                        std::size_t row_bytes) {
  set_if_present(device, kTegraBypassMode, 0);      // Argus leaves it on, and then no frames come.
  set_if_present(device, kTegraOverrideEnable, 1);  // Or a stream starts with the mode's defaults.
  set_if_present(device, kTegraSensorMode, mode);
  const auto aligned = static_cast<std::int64_t>((row_bytes + kRowAlignmentBytes - 1) /
                                                 kRowAlignmentBytes * kRowAlignmentBytes);
  set_if_present(device, kTegraPreferredStride,
                 users_value(request, "preferred_stride").value_or(aligned));
}

double set_tegra_rate(VideoDevice& device, double fps) {
  const std::optional<VideoControl> rate = find_control(device, kTegraFrameRate);
  if (!rate) return 0;
  const double units = units_per_fps(*rate);
  const std::int64_t wanted = fps > 0 ? std::llround(fps * units) : rate->most;
  return static_cast<double>(write_control(device, *rate, wanted).value_or(0)) / units;
}

}  // namespace tagd
