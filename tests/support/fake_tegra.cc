#include "tests/support/fake_tegra.h"

#include <algorithm>
#include <cerrno>

#include "base/clock.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

enum Id : std::uint32_t {
  kMode = 0x009a2008,
  kGain,
  kExposure,
  kRate,
  kBypass = 0x009a2064,
  kOverride,
  kStride = 0x009a206e,
};

constexpr std::int64_t kUsualExposureUs = 2495;
constexpr std::int64_t kUsualGain = 16;

class TegraDevice : public VideoDevice {
 public:
  explicit TegraDevice(FakeTegra& tegra) : tegra_(tegra), stream_(tegra.stream.open()) {
    controls_.at(kMode).most = std::ssize(tegra.modes) - 1;
    set_format(tegra.modes[0].width, tegra.modes[0].height);
  }

  int ioctl(unsigned long request, void* argument) override {
    switch (request) {
      case VIDIOC_S_PARM:
      case VIDIOC_G_PARM:
        return ENOTTY;
      case VIDIOC_ENUM_FRAMESIZES:
        return describe(*static_cast<v4l2_frmsizeenum*>(argument));
      case VIDIOC_ENUM_FRAMEINTERVALS:
        return describe(*static_cast<v4l2_frmivalenum*>(argument));
      case VIDIOC_QUERY_EXT_CTRL:
        return describe(*static_cast<v4l2_query_ext_ctrl*>(argument));
      case VIDIOC_S_EXT_CTRLS:
      case VIDIOC_G_EXT_CTRLS:
        return exchange(*static_cast<v4l2_ext_controls*>(argument)->controls,
                        request == VIDIOC_S_EXT_CTRLS);
      case VIDIOC_DQBUF:
        return dequeue(*static_cast<v4l2_buffer*>(argument));
      case VIDIOC_S_FMT: {
        const v4l2_pix_format& wanted = static_cast<v4l2_format*>(argument)->fmt.pix;
        set_format(static_cast<int>(wanted.width), static_cast<int>(wanted.height));
        break;
      }
      case VIDIOC_REQBUFS:
        take_picture();
        break;
      case VIDIOC_STREAMON:
        start();
        break;
      default:
        break;
    }
    return stream_->ioctl(request, argument);
  }

  Mapping map(std::size_t offset, std::size_t size_bytes) override {
    return stream_->map(offset, size_bytes);
  }
  void wait(std::chrono::milliseconds timeout) override { stream_->wait(timeout); }
  [[nodiscard]] std::chrono::nanoseconds system_counter() const override {
    return monotonic_now() + tegra_.counter_lead;
  }
  [[nodiscard]] bool has_hardware_stamps() const override { return false; }

 private:
  struct Control {
    std::string_view name;
    std::int64_t most;
    std::int64_t value;
  };

  int describe(v4l2_frmsizeenum& size) const {
    if (size.index >= tegra_.modes.size()) return EINVAL;
    size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
    size.discrete.width = tegra_.modes[size.index].width;
    size.discrete.height = tegra_.modes[size.index].height;
    return 0;
  }

  /// Only those of the first mode of that size.
  int describe(v4l2_frmivalenum& interval) const {
    const auto mode = std::ranges::find(tegra_.modes, interval.width, &FakeTegra::Mode::width);
    if (mode == tegra_.modes.end() || interval.index > 0) return EINVAL;
    interval.type = V4L2_FRMIVAL_TYPE_DISCRETE;
    interval.discrete = {1, static_cast<std::uint32_t>(mode->most_fps)};
    return 0;
  }

  int describe(v4l2_query_ext_ctrl& query) const {
    const std::uint32_t id = query.id & ~V4L2_CTRL_FLAG_NEXT_CTRL;
    const auto found = id == query.id ? controls_.find(id) : controls_.upper_bound(id);
    if (found == controls_.end()) return EINVAL;
    query = {};
    query.id = found->first;
    query.type = query.id <= kRate ? V4L2_CTRL_TYPE_INTEGER64 : V4L2_CTRL_TYPE_INTEGER;
    query.maximum = found->second.most;
    found->second.name.copy(query.name, sizeof query.name - 1);
    return 0;
  }

  int exchange(v4l2_ext_control& control, bool is_set) {
    std::int64_t& value = controls_.at(std::uint32_t{control.id}).value;
    const bool is_wide = control.id <= kRate;
    const std::int64_t given =
        is_wide ? std::int64_t{control.value64} : std::int64_t{control.value};
    if (!is_set) {
      control.value64 = value;
    } else if (std::exchange(value, given) != given && is_streaming_) {
      if (control.id == kExposure) tegra_.exposure_us = value;
      if (control.id == kGain) tegra_.gain = value;
    }
    return 0;
  }

  /// It takes any size, whatever the sensor's mode.
  void set_format(int width, int height) {
    FakeCamera& stream = tegra_.stream;
    stream.width = width;
    stream.height = height;
    stream.stride_bytes =
        std::max<std::int64_t>(std::int64_t{2} * width, controls_.at(kStride).value);
    mode_ = tegra_.modes.at(controls_.at(kMode).value);
    controls_.at(kRate).most = mode_.most_fps * tegra_.units_per_fps;
    is_bypassed_ = controls_.at(kBypass).value != 0;
  }

  void take_picture() {
    GrayImage frame = GrayImage::filled(mode_.width, mode_.height, 100);
    for (int y = 0; y < tegra_.scene.height; ++y)
      std::ranges::copy(tegra_.scene.row(y), frame.row(y).begin());
    // The hardware's rows start at multiples of 64 bytes, whatever the driver has said.
    const std::size_t stride_bytes = std::size_t{64} * ((tegra_.stream.stride_bytes + 63) / 64);
    tegra_.stream.pictures = {tegra_.sensor.frame_of(frame, stride_bytes)};
  }

  void start() {
    const bool overrides = controls_.at(kOverride).value != 0;
    tegra_.exposure_us = overrides ? controls_.at(kExposure).value : kUsualExposureUs;
    tegra_.gain = overrides ? controls_.at(kGain).value : kUsualGain;
    tegra_.frame_rate = overrides ? controls_.at(kRate).value : controls_.at(kRate).most;
    tegra_.stream.fps = tegra_.frame_rate / tegra_.units_per_fps;
    const bool has_size =
        tegra_.stream.width == mode_.width && tegra_.stream.height == mode_.height;
    tegra_.stream.fault = is_bypassed_ ? Fault::kHung : has_size ? Fault::kNone : Fault::kErrorFlag;
    is_streaming_ = true;
  }

  int dequeue(v4l2_buffer& buffer) {
    if (const int error = stream_->ioctl(VIDIOC_DQBUF, &buffer); error != 0) return error;
    const std::chrono::nanoseconds stamp = tegra_.stream.last_stamp.load() + tegra_.counter_lead;
    buffer.timestamp = {stamp / 1s, stamp % 1s / 1us};
    buffer.sequence = returned_++;
    return 0;
  }

  FakeTegra& tegra_;
  std::unique_ptr<VideoDevice> stream_;
  /// As Argus leaves them.
  std::map<std::uint32_t, Control> controls_ = {
      {kMode, {"Sensor Mode", 0, 0}},
      {kGain, {"Gain", 170, kUsualGain}},
      {kExposure, {"Exposure", 683'709, kUsualExposureUs}},
      {kRate, {"Frame Rate", 0, 0}},
      {kBypass, {"Bypass Mode", 1, 1}},
      {kOverride, {"Override Enable", 1, 0}},
      {kStride, {"Preferred Stride", 65535, 0}}};
  FakeTegra::Mode mode_ = {};
  bool is_bypassed_ = true;
  bool is_streaming_ = false;
  std::uint32_t returned_ = 0;
};

}  // namespace

std::unique_ptr<VideoDevice> FakeTegra::open() {
  stream.driver = "tegra-video";
  stream.fourcc = fourcc;
  stream.clock_flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC | V4L2_BUF_FLAG_TSTAMP_SRC_EOF;
  return std::make_unique<TegraDevice>(*this);
}

}  // namespace tagd
