#include "tests/support/fake_camera.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <optional>
#include <thread>

#include "base/clock.h"
#include "detect/core/fast_math.h"
#include "draw/random_scene.h"
#include "pipeline/settings/camera_table.h"
#include "sources/v4l2/v4l2_camera.h"
#include "tests/support/encoders.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

/// More than tagd has buffers, so that no skip lands on the same picture.
constexpr int kPictureCount = 7;

/// As a camera would: USB 2 carries at most 200 kB a frame at 120 frames a second.
constexpr int kJpegQuality = 85;

struct Control {
  const char* name;
  std::int32_t most;
  std::int32_t value;
};

class FakeDevice : public VideoDevice {
 public:
  explicit FakeDevice(FakeCamera& camera) : camera_(camera) { ++camera.opens; }
  ~FakeDevice() override { camera_.is_open = false; }

  int ioctl(unsigned long request, void* argument) override {
    if (camera_.fault == Fault::kUnplugged) return ENODEV;
    switch (request) {
      case VIDIOC_QUERYCAP:
        return describe(*static_cast<v4l2_capability*>(argument));
      case VIDIOC_ENUM_FMT:
        return describe(*static_cast<v4l2_fmtdesc*>(argument));
      case VIDIOC_ENUM_FRAMESIZES:
        return describe(*static_cast<v4l2_frmsizeenum*>(argument));
      case VIDIOC_ENUM_FRAMEINTERVALS:
        return describe(*static_cast<v4l2_frmivalenum*>(argument));
      case VIDIOC_G_FMT:
      case VIDIOC_S_FMT:
        return describe(static_cast<v4l2_format*>(argument)->fmt.pix);
      case VIDIOC_S_PARM:
        static_cast<v4l2_streamparm*>(argument)->parm.capture.timeperframe = {1, camera_.fps};
        return 0;
      case VIDIOC_QUERY_EXT_CTRL:
        return describe(*static_cast<v4l2_query_ext_ctrl*>(argument));
      case VIDIOC_S_EXT_CTRLS:
        return set(*static_cast<v4l2_ext_controls*>(argument)->controls);
      case VIDIOC_G_EXT_CTRLS:
        return get(*static_cast<v4l2_ext_controls*>(argument)->controls);
      case VIDIOC_REQBUFS:
        return allocate(*static_cast<v4l2_requestbuffers*>(argument));
      case VIDIOC_QUERYBUF:
        return describe(*static_cast<v4l2_buffer*>(argument));
      case VIDIOC_QBUF:
        return enqueue(*static_cast<v4l2_buffer*>(argument));
      case VIDIOC_DQBUF:
        return dequeue(*static_cast<v4l2_buffer*>(argument));
      case VIDIOC_STREAMON:
        next_time_ = monotonic_now() + period();
        if (camera_.choose_picture) *next_time_ -= *next_time_ % period();
        return camera_.fault == Fault::kNoBandwidth ? ENOSPC : 0;
      default:
        return ENOTTY;
    }
  }

  Mapping map(std::size_t offset, std::size_t /*size_bytes*/) override {
    return {Mapping(), memory_.at(offset).data()};
  }

  void wait(std::chrono::milliseconds timeout) override {
    // As over a bus, a frame's bytes come before the driver says that it is there.
    const std::size_t next = camera_.pictures_sent % camera_.pictures.size();
    if (!empty_.empty()) transfer(camera_.pictures[next], empty_.front());
    while (camera_.fault == Fault::kStuck) std::this_thread::sleep_for(1ms);
    if (camera_.fault == Fault::kHung) return std::this_thread::sleep_for(timeout);
    if (!filled_.empty()) return;
    std::this_thread::sleep_for(
        std::min<std::chrono::nanoseconds>(timeout, *next_time_ - monotonic_now()));
  }

  [[nodiscard]] std::chrono::nanoseconds system_counter() const override { return {}; }
  [[nodiscard]] bool has_hardware_stamps() const override { return camera_.has_hardware_stamps; }

 private:
  [[nodiscard]] std::chrono::nanoseconds period() const { return 1'000'000'000ns / camera_.fps; }

  int describe(v4l2_capability& node) const {
    camera_.driver.copy(reinterpret_cast<char*>(node.driver), sizeof node.driver - 1);
    node.capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    return 0;
  }

  int describe(v4l2_fmtdesc& format) const {
    format.pixelformat = camera_.fourcc;
    return format.index == 0 ? 0 : EINVAL;
  }

  int describe(v4l2_frmsizeenum& size) const {
    size.type = V4L2_FRMSIZE_TYPE_DISCRETE;
    size.discrete.width = camera_.width;
    size.discrete.height = camera_.height;
    return size.index == 0 ? 0 : EINVAL;
  }

  int describe(v4l2_frmivalenum& interval) const {
    interval.type = V4L2_FRMIVAL_TYPE_DISCRETE;
    interval.discrete = {1, camera_.fps};
    return interval.index == 0 ? 0 : EINVAL;
  }

  int describe(v4l2_pix_format& format) const {
    format.width = camera_.width;
    format.height = camera_.height;
    format.pixelformat = camera_.fourcc;
    format.bytesperline = camera_.stride_bytes;
    return 0;
  }

  int describe(v4l2_query_ext_ctrl& query) const {
    const std::uint32_t id = query.id & ~V4L2_CTRL_FLAG_NEXT_CTRL;
    const auto next = id == query.id ? controls_.find(id) : controls_.upper_bound(id);
    if (next == controls_.end()) return EINVAL;
    if (camera_.failing_queries[next->first]-- > 0) return EIO;
    query = {};
    query.id = next->first;
    query.type = V4L2_CTRL_TYPE_INTEGER;
    query.maximum = next->second.most;
    std::string_view(next->second.name).copy(query.name, sizeof query.name - 1);
    return 0;
  }

  int describe(v4l2_buffer& buffer) const {
    buffer.m.offset = buffer.index;
    buffer.length = memory_.at(buffer.index).size();
    return 0;
  }

  int set(const v4l2_ext_control& control) {
    const bool is_automatic = controls_.at(V4L2_CID_EXPOSURE_AUTO).value != V4L2_EXPOSURE_MANUAL;
    if (control.id == V4L2_CID_EXPOSURE_ABSOLUTE && is_automatic) return EACCES;
    controls_.at(std::uint32_t{control.id}).value = control.value;
    return 0;
  }

  int get(v4l2_ext_control& control) const {
    control.value = controls_.at(std::uint32_t{control.id}).value;
    return 0;
  }

  int allocate(const v4l2_requestbuffers& request) {
    if (request.memory == V4L2_MEMORY_USERPTR && camera_.lending == Lending::kUnknown)
      return EINVAL;
    const std::string& largest =
        *std::ranges::max_element(camera_.pictures, {}, &std::string::size);
    memory_.assign(request.count, std::vector<std::uint8_t>(largest.size()));
    return 0;
  }

  int enqueue(const v4l2_buffer& buffer) {
    targets_[buffer.index] = memory_.at(buffer.index).data();
    if (buffer.memory == V4L2_MEMORY_USERPTR) {
      if (camera_.lending != Lending::kWorks || buffer.length < memory_[buffer.index].size())
        return EFAULT;
      targets_[buffer.index] = same_bits<std::uint8_t*>(buffer.m.userptr);
      transferred_.erase(buffer.index);
    }
    if (next_time_) catch_up();
    empty_.push_back(buffer.index);
    return 0;
  }

  int dequeue(v4l2_buffer& buffer) {
    catch_up();
    if (filled_.empty()) return EAGAIN;
    buffer = filled_.front();
    filled_.pop_front();
    if (camera_.forgets_controls_until_a_frame && told_ == 0) controls_.at(V4L2_CID_GAIN).value = 0;
    camera_.gain = controls_.at(V4L2_CID_GAIN).value;
    camera_.last_filled = targets_[buffer.index];
    camera_.frames_told += buffer.sequence + 1 - std::exchange(told_, buffer.sequence + 1);
    camera_.last_stamp = 1s * buffer.timestamp.tv_sec + 1us * buffer.timestamp.tv_usec;
    return 0;
  }

  /// A frame that finds no empty buffer is lost, and leaves a gap in the sequence.
  void catch_up() {
    for (const auto now = monotonic_now(); *next_time_ <= now; *next_time_ += period()) {
      if (camera_.fault == Fault::kHung) continue;
      if (!empty_.empty()) fill(*next_time_ + camera_.clock_error);
      ++sequence_;
    }
  }

  void fill(std::chrono::nanoseconds stamp) {
    const Fault fault = camera_.fault;
    std::size_t turn = fault == Fault::kFrozen ? 0 : camera_.pictures_sent++;
    if (camera_.choose_picture) turn = camera_.choose_picture(stamp);
    const std::string& picture = camera_.pictures[turn % camera_.pictures.size()];
    v4l2_buffer& buffer = filled_.emplace_back();
    buffer.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
    buffer.index = empty_.front();
    empty_.pop_front();
    describe(buffer);
    transfer(picture, buffer.index);
    buffer.bytesused = picture.size() / (fault == Fault::kHalfFrames ? 2 : 1);
    buffer.flags = camera_.clock_flags | (fault == Fault::kErrorFlag ? V4L2_BUF_FLAG_ERROR : 0);
    buffer.sequence = sequence_;
    buffer.timestamp = {stamp / 1s, stamp % 1s / 1us};
  }

  void transfer(const std::string& picture, std::uint32_t index) {
    if (std::exchange(transferred_[index], &picture) == &picture) return;
    std::memcpy(targets_[index], picture.data(), picture.size());
  }

  FakeCamera& camera_;
  std::map<std::uint32_t, Control> controls_ = {
      {V4L2_CID_GAIN, {"Gain", 100, 0}},
      {V4L2_CID_POWER_LINE_FREQUENCY, {"Power Line Frequency", 2, 1}},
      {V4L2_CID_EXPOSURE_AUTO, {"Auto Exposure", 3, 3}},
      {V4L2_CID_EXPOSURE_ABSOLUTE, {"Exposure Time, Absolute", 5000, 156}}};
  std::vector<std::vector<std::uint8_t>> memory_;
  std::map<std::uint32_t, std::uint8_t*> targets_;
  std::map<std::uint32_t, const std::string*> transferred_;
  std::deque<std::uint32_t> empty_;
  std::deque<v4l2_buffer> filled_;
  std::optional<std::chrono::nanoseconds> next_time_;
  std::uint32_t sequence_ = 0;
  std::uint32_t told_ = 0;
};

}  // namespace

FakeCamera::FakeCamera(int width_px, int height_px, int tag_count)
    : width(width_px), height(height_px) {
  RandomSceneOptions scene = {.width = width, .height = height, .tag_count = tag_count};
  if (tag_count == 1) scene.max_side_px = 45;
  for (int seed = 0; seed < kPictureCount; ++seed) {
    const RenderedFrame frame = random_frame(scene, seed);
    pictures.push_back(encode_jpeg(frame.image, {JpegKind::kColor, kJpegQuality}));
    ids.push_back(frame.truth.at(0).id);
  }
}

std::unique_ptr<VideoDevice> FakeCamera::open() {
  if (fault == Fault::kUnplugged) check_video_call(ENODEV, "open the camera");
  if (is_open.exchange(true)) check_video_call(EBUSY, "open the camera");
  return std::make_unique<FakeDevice>(*this);
}

FakeCameras::FakeCameras(std::map<std::string, FakeCamera*> cameras)
    : by_source(std::move(cameras)), kind_(*kind_of_name("/dev/video0")) {
  kind_.open = [this](const SourceRequest& request) {
    return open_v4l2_camera(by_source.at(request.place)->open(),
                            v4l2_request(request.camera.values), request.pool);
  };
}

Settings FakeCameras::plugged_into(Settings settings) const {
  for (CameraSettings& camera : settings.cameras) {
    if (by_source.contains(camera.values[kCamera.source])) camera.kind = &kind_;
  }
  return settings;
}

SetupTools FakeCameras::setup_tools() const {
  const auto find = [this] {
    std::vector<FoundCamera> found;
    for (const auto& [source, camera] : by_source) {
      if (camera->fault == Fault::kUnplugged) continue;
      FoundCamera& one = found.emplace_back();
      one.node = source;
      one.model = "Fake camera (" + camera->driver + ')';
      one.modes = {{"mjpeg", camera->width, camera->height, {1.0 * camera->fps}}};
    }
    return found;
  };
  return {find, std::bind_front(&FakeCameras::plugged_into, this)};
}

}  // namespace tagd
