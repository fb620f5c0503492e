#include "sources/v4l2/video_control.h"

#include <linux/videodev2.h>

#include <algorithm>
#include <cctype>
#include <cerrno>

namespace tagd {
namespace {

constexpr int kMaxControls = 1024;
constexpr int kQueryTries = 3;

/// From the class of user controls to beyond that of camera controls.
constexpr std::uint32_t kMaxIdGap = 0x30000;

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

std::optional<VideoControl> if_settable_number(const v4l2_query_ext_ctrl& query) {
  constexpr std::uint32_t kUnfit =
      V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_READ_ONLY | V4L2_CTRL_FLAG_HAS_PAYLOAD;
  if ((query.flags & kUnfit) != 0 || query.type == V4L2_CTRL_TYPE_BUTTON ||
      query.type == V4L2_CTRL_TYPE_CTRL_CLASS) {
    return std::nullopt;
  }
  return VideoControl{.name = snake_case(query.name),
                      .id = query.id,
                      .least = query.minimum,
                      .most = query.maximum,
                      .usual = query.default_value,
                      .is_64_bit = query.type == V4L2_CTRL_TYPE_INTEGER64};
}

/// The driver knows the control, but the camera gave no answer about it.
bool is_unanswered(int error) {
  return error != 0 && error != EINVAL && error != ENOTTY && error != ENODEV;
}

/// Returns 0 or the errno.
int ask_about(VideoDevice& device, std::uint32_t id, v4l2_query_ext_ctrl& query) {
  for (int tries = 1;; ++tries) {
    query = {};
    query.id = id;
    const int error = device.ioctl(VIDIOC_QUERY_EXT_CTRL, &query);
    if (!is_unanswered(error) || tries == kQueryTries) return error;
  }
}

/// A query for the next control does not say which it failed on. Asking for an id that is not there
/// costs nothing, since the camera is not asked.
std::uint32_t next_id_in_use(VideoDevice& device, std::uint32_t last) {
  const std::uint32_t start = std::max<std::uint32_t>(last, V4L2_CTRL_CLASS_USER);
  v4l2_query_ext_ctrl query = {};
  std::uint32_t id = start + 1;
  while (id < start + kMaxIdGap && ask_about(device, id, query) == EINVAL) ++id;
  return id;
}

std::optional<std::int64_t> exchange(VideoDevice& device, unsigned long request,
                                     const VideoControl& control, std::int64_t value) {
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
  if (device.ioctl(request, &all) != 0) return std::nullopt;
  return control.is_64_bit ? std::int64_t{one.value64} : std::int64_t{one.value};
}

}  // namespace

std::vector<VideoControl> list_controls(VideoDevice& device) {
  std::vector<VideoControl> controls;
  std::uint32_t last = 0;
  for (int count = 0; count < kMaxControls; ++count) {
    v4l2_query_ext_ctrl query = {};
    const int error = ask_about(device, last | V4L2_CTRL_FLAG_NEXT_CTRL, query);
    if (is_unanswered(error)) {
      last = next_id_in_use(device, last);
      continue;
    }
    if (error != 0) break;
    last = query.id;
    if (const auto control = if_settable_number(query)) controls.push_back(*control);
  }
  return controls;
}

std::optional<VideoControl> find_control(VideoDevice& device, std::uint32_t id) {
  v4l2_query_ext_ctrl query = {};
  return ask_about(device, id, query) == 0 ? if_settable_number(query) : std::nullopt;
}

std::optional<std::int64_t> read_control(VideoDevice& device, const VideoControl& control) {
  return exchange(device, VIDIOC_G_EXT_CTRLS, control, 0);
}

std::optional<std::int64_t> write_control(VideoDevice& device, const VideoControl& control,
                                          std::int64_t value) {
  exchange(device, VIDIOC_S_EXT_CTRLS, control,
           std::max(control.least, std::min(value, control.most)));
  return read_control(device, control);
}

}  // namespace tagd
