#include "sources/v4l2/v4l2_controls.h"

#include <linux/videodev2.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <optional>

#include "base/clock.h"

namespace tagd {
namespace {

constexpr int kMaxControls = 1024;
constexpr double kExposureUnitMs = 0.1;

std::string snake_case(std::string_view title) {
  std::string name;
  for (const unsigned char c : title) {
    if (std::isalnum(c) != 0) {
      name += static_cast<char>(std::tolower(c));
    } else if (!name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

bool is_settable_number(const v4l2_query_ext_ctrl& control) {
  constexpr std::uint32_t kUnfit =
      V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_READ_ONLY | V4L2_CTRL_FLAG_HAS_PAYLOAD;
  return (control.flags & kUnfit) == 0 && control.type != V4L2_CTRL_TYPE_BUTTON &&
         control.type != V4L2_CTRL_TYPE_CTRL_CLASS;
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
    return find(&VideoControl::id, V4L2_CID_EXPOSURE_ABSOLUTE);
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
    if (control != nullptr) exchange(VIDIOC_S_EXT_CTRLS, *control, control->usual);
  }

  std::optional<std::int64_t> read(const VideoControl& control) {
    return exchange(VIDIOC_G_EXT_CTRLS, control, 0);
  }

  void set(const VideoControl& control, std::int64_t wanted) {
    exchange(VIDIOC_S_EXT_CTRLS, control, std::max(control.least, std::min(wanted, control.most)));
    const std::optional<std::int64_t> value = read(control);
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
  std::optional<std::int64_t> exchange(unsigned long request, const VideoControl& control,
                                       std::int64_t value) {
    v4l2_ext_control one = {};
    one.id = control.id;
    if (control.is_64_bit) {
      one.value64 = value;
    } else {
      one.value = static_cast<std::int32_t>(value);
    }
    v4l2_ext_controls all = {};
    all.count = 1;
    all.controls = &one;
    if (device_.ioctl(request, &all) != 0) return std::nullopt;
    return control.is_64_bit ? std::int64_t{one.value64} : std::int64_t{one.value};
  }

  VideoDevice& device_;
  CameraFacts& facts_;
  std::vector<VideoControl> controls_;
};

}  // namespace

std::vector<VideoControl> list_controls(VideoDevice& device) {
  std::vector<VideoControl> controls;
  v4l2_query_ext_ctrl query = {};
  for (int count = 0; count < kMaxControls; ++count) {
    query.id |= V4L2_CTRL_FLAG_NEXT_CTRL;
    if (device.ioctl(VIDIOC_QUERY_EXT_CTRL, &query) != 0) break;
    if (!is_settable_number(query)) continue;
    controls.push_back({.name = snake_case(query.name),
                        .id = query.id,
                        .least = query.minimum,
                        .most = query.maximum,
                        .usual = query.default_value,
                        .is_64_bit = query.type == V4L2_CTRL_TYPE_INTEGER64});
  }
  return controls;
}

std::chrono::nanoseconds set_controls(VideoDevice& device, const V4l2Request& request,
                                      CameraFacts& facts) {
  ControlPanel panel(device, facts);
  const VideoControl* exposure = panel.exposure();
  if (request.exposure_ms) {
    panel.set_if_present(V4L2_CID_EXPOSURE_AUTO, V4L2_EXPOSURE_MANUAL);
    panel.set_if_present(V4L2_CID_EXPOSURE_AUTO_PRIORITY, 0);  // Holds the frame rate.
    panel.set_or_warn(exposure, "exposure_ms", std::lround(*request.exposure_ms / kExposureUnitMs));
  }
  if (request.gain) {
    panel.set_if_present(V4L2_CID_AUTOGAIN, 0);
    panel.set_or_warn(panel.gain(), "gain", *request.gain);
  }
  for (const auto& [name, value] : request.controls) {
    panel.set_or_warn(panel.find(&VideoControl::name, name), name, value);
  }

  panel.note_range(kV4l2.exposure_ms, exposure, kExposureUnitMs, kMinExposureMs,
                   kMaxOverriddenExposureMs);
  panel.note_range(kV4l2.gain, panel.gain(), 1, 0, HUGE_VAL);
  const std::optional<std::int64_t> units = exposure ? panel.read(*exposure) : std::nullopt;
  return from_ms(units ? static_cast<double>(*units) * kExposureUnitMs
                       : request.exposure_ms.value_or(0));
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
