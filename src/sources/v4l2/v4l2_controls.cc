#include "sources/v4l2/v4l2_controls.h"

#include <linux/videodev2.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/clock.h"
#include "sources/v4l2/video_control.h"

namespace tagd {
namespace {

double exposure_unit_ms(const VideoControl* exposure) {
  return exposure != nullptr && exposure->id == kTegraExposure ? 0.001 : 0.1;
}

class ControlPanel {
 public:
  ControlPanel(VideoDevice& device, CameraFacts& facts)
      : device_(device), facts_(facts), controls_(list_controls(device)) {}

  /// Null if the camera has none.
  template <typename Key>
  [[nodiscard]] const VideoControl* find(Key VideoControl::*field,
                                         const std::type_identity_t<Key>& key) const {
    const auto found = std::ranges::find(controls_, key, field);
    return found == controls_.end() ? nullptr : &*found;
  }

  [[nodiscard]] const VideoControl* exposure() const {
    const VideoControl* usual = find(&VideoControl::id, V4L2_CID_EXPOSURE_ABSOLUTE);
    return usual != nullptr ? usual : find(&VideoControl::id, kTegraExposure);
  }

  /// By name, since Tegra's sensors have an id of their own for it.
  [[nodiscard]] const VideoControl* gain() const {
    const VideoControl* plain = find(&VideoControl::name, "gain");
    return plain != nullptr ? plain : find(&VideoControl::name, "analogue_gain");
  }

  /// Of what the dashboard may ask for.
  void note_range(const SettingRow& row, const VideoControl* control, double unit, double least,
                  double most) {
    const std::optional<std::int64_t> value = control ? read(*control) : std::nullopt;
    if (!value) return;
    const auto in_units = [&](std::int64_t count) { return static_cast<double>(count) * unit; };
    facts_.ranges[std::string(row.key)] = {in_units(*value),
                                           std::max(in_units(control->least), least),
                                           std::min(in_units(control->most), most)};
  }

  void reset(const VideoControl* control) {
    if (control != nullptr) write_control(device_, *control, control->usual);
  }

  std::optional<std::int64_t> read(const VideoControl& control) {
    return read_control(device_, control);
  }

  void set(const VideoControl& control, std::int64_t wanted) {
    const std::optional<std::int64_t> value = write_control(device_, control, wanted);
    if (value) facts_.controls[control.name] = *value;
    if (value == wanted) return;
    facts_.warnings.push_back(control.name + " is " + (value ? std::to_string(*value) : "unknown") +
                              ", not " + std::to_string(wanted) + "; it takes " +
                              std::to_string(control.least) + " to " +
                              std::to_string(control.most) + ", unless it is on automatic");
  }

  void set_if_present(std::uint32_t id, std::int64_t value) {
    if (const VideoControl* control = find(&VideoControl::id, id)) set(*control, value);
  }

  void set_or_warn(const VideoControl* control, const std::string& setting, std::int64_t value) {
    if (control != nullptr) return set(*control, value);
    facts_.warnings.push_back("it has no control for " + setting +
                              "; 'tagd check' lists those that it has");
  }

 private:
  VideoDevice& device_;
  CameraFacts& facts_;
  std::vector<VideoControl> controls_;
};

}  // namespace

std::chrono::nanoseconds set_controls(VideoDevice& device, const V4l2Request& request,
                                      CameraFacts& facts) {
  ControlPanel panel(device, facts);
  const VideoControl* exposure = panel.exposure();
  const double unit_ms = exposure_unit_ms(exposure);
  if (request.exposure_ms) {
    if (facts.frame_time.count() > 0 && from_ms(*request.exposure_ms) > facts.frame_time) {
      facts.warnings.emplace_back("exposure_ms is longer than a frame, so it or fps will not hold");
    }
    panel.set_if_present(V4L2_CID_EXPOSURE_AUTO, V4L2_EXPOSURE_MANUAL);
    panel.set_if_present(V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0);  // Holds the frame rate.
    panel.set_or_warn(exposure, "exposure_ms", std::lround(*request.exposure_ms / unit_ms));
  }
  if (request.gain) {
    panel.set_if_present(V4L2_CID_AUTOGAIN, 0);
    panel.set_or_warn(panel.gain(), "gain", *request.gain);
  }
  for (const auto& [name, value] : request.controls) {
    panel.set_or_warn(panel.find(&VideoControl::name, name), name, value);
  }

  panel.note_range(kSensor.exposure_ms, exposure, unit_ms, kMinExposureMs,
                   kMaxOverriddenExposureMs);
  panel.note_range(kSensor.gain, panel.gain(), 1, 0, HUGE_VAL);
  const std::optional<std::int64_t> units = exposure ? panel.read(*exposure) : std::nullopt;
  return from_ms(units ? static_cast<double>(*units) * unit_ms : request.exposure_ms.value_or(0));
}

void release_controls(VideoDevice& device, const V4l2Request& before, const V4l2Request& after) {
  CameraFacts unused;
  ControlPanel panel(device, unused);
  // Each value before its automatic, which would lock it.
  if (before.exposure_ms && !after.exposure_ms) {
    panel.reset(panel.exposure());
    panel.reset(panel.find(&VideoControl::id, V4L2_CID_EXPOSURE_AUTO));
    panel.reset(panel.find(&VideoControl::id, V4L2_CID_EXPOSURE_AUTO_PRIORITY));
  }
  if (before.gain && !after.gain) {
    panel.reset(panel.gain());
    panel.reset(panel.find(&VideoControl::id, V4L2_CID_AUTOGAIN));
  }
}

}  // namespace tagd
