#include "sources/v4l2/v4l2_camera.h"

#include <algorithm>
#include <cerrno>

#include "base/clock.h"
#include "sources/v4l2/driver_clock.h"
#include "sources/v4l2/v4l2_controls.h"
#include "sources/v4l2/v4l2_modes.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

/// One is being read, one is being filled, and two bridge a late wake-up.
constexpr std::uint32_t kBufferCount = 4;

/// A longer step in the sequence means that the driver began to count anew.
constexpr std::uint32_t kMaxSequenceGap = 1'000'000;

/// A v4l2_buffer with room for its planes. tagd reads only the first, which has the luma.
class BufferCall {
 public:
  BufferCall(v4l2_buf_type type, std::uint32_t index) {
    buffer_.type = type;
    buffer_.memory = V4L2_MEMORY_MMAP;
    buffer_.index = index;
  }

  int send(VideoDevice& device, unsigned long request) {
    if (is_multi_planar()) {
      buffer_.m.planes = planes_.data();
      buffer_.length = planes_.size();
    }
    return device.ioctl(request, &buffer_);
  }

  const v4l2_buffer* operator->() const { return &buffer_; }

  [[nodiscard]] v4l2_plane first_plane() const {
    if (is_multi_planar()) return planes_[0];
    v4l2_plane plane = {};
    plane.bytesused = buffer_.bytesused;
    plane.length = buffer_.length;
    plane.m.mem_offset = buffer_.m.offset;
    return plane;
  }

 private:
  [[nodiscard]] bool is_multi_planar() const { return V4L2_TYPE_IS_MULTIPLANAR(buffer_.type); }

  v4l2_buffer buffer_ = {};
  std::array<v4l2_plane, VIDEO_MAX_PLANES> planes_ = {};
};

/// Unmapping and closing end the stream, and let an unplugged camera return under its old number.
class V4l2Camera : public Source {
 public:
  V4l2Camera(std::unique_ptr<VideoDevice> device, const V4l2Request& request, PixelPool& pool)
      : device_(std::move(device)),
        pool_(pool),
        identity_(identify(*device_)),
        layout_(set_mode(*device_, identity_, request, facts_)),
        request_(request),
        facts_before_controls_(facts_) {
    map_buffers();
    clock_.note_empty_queue(monotonic_now());
    check_video_call(device_->ioctl(VIDIOC_STREAMON, &identity_.buffer_type), "start streaming");
    // Only now, since some cameras forget their controls as a stream starts.
    exposure_ = set_controls(*device_, request, facts_);
  }

  std::optional<Frame> next() override {
    if (held_) enqueue(std::exchange(held_, std::nullopt)->index);
    device_->wait(kMaxWait);
    for (std::size_t count = 0; count < buffers_.size(); ++count) {
      const std::chrono::nanoseconds asked = monotonic_now();
      BufferCall buffer(identity_.buffer_type, 0);
      const int error = buffer.send(*device_, VIDIOC_DQBUF);
      if (error == EAGAIN) {
        clock_.note_empty_queue(asked);
        break;
      }
      check_video_call(error, "read a frame");
      take(buffer);
    }
    if (!held_) return std::nullopt;
    return Frame{std::make_shared<FrameBuffer>(held_->image, pool_), held_->time};
  }

  void adjust(const CameraSettings& camera) override {
    const V4l2Request request = v4l2_request(camera.values);
    if (request == request_) return;
    release_controls(*device_, std::exchange(request_, request), request);
    facts_ = facts_before_controls_;
    has_bad_clock_ = false;  // So that its warning comes back.
    exposure_ = set_controls(*device_, request, facts_);
  }

 private:
  struct Buffer {
    VideoDevice::Mapping start;
    std::size_t size_bytes;
  };

  struct Filled {
    std::uint32_t index;
    CameraImage image;
    std::chrono::nanoseconds time;
  };

  void map_buffers() {
    v4l2_requestbuffers request = {};
    request.count = kBufferCount;
    request.type = identity_.buffer_type;
    request.memory = V4L2_MEMORY_MMAP;
    check_video_call(device_->ioctl(VIDIOC_REQBUFS, &request), "get buffers");
    for (std::uint32_t index = 0; index < request.count; ++index) {
      BufferCall buffer(identity_.buffer_type, index);
      check_video_call(buffer.send(*device_, VIDIOC_QUERYBUF), "get buffers");
      const v4l2_plane plane = buffer.first_plane();
      buffers_.push_back({device_->map(plane.m.mem_offset, plane.length), plane.length});
      enqueue(index);
    }
  }

  void enqueue(std::uint32_t index) {
    check_video_call(BufferCall(identity_.buffer_type, index).send(*device_, VIDIOC_QBUF),
                     "read a frame");
  }

  /// Holds the buffer in place of any older one, unless it is corrupt.
  void take(const BufferCall& buffer) {
    if (buffer->index >= buffers_.size()) throw CameraError("its driver gave an unknown buffer");
    const std::uint32_t gap = buffer->sequence - next_sequence_.value_or(buffer->sequence);
    if (gap < kMaxSequenceGap) drops_.driver += gap;
    next_sequence_ = buffer->sequence + 1;

    const v4l2_plane plane = buffer.first_plane();
    const auto& [start, size_bytes] = buffers_[buffer->index];
    if ((buffer->flags & V4L2_BUF_FLAG_ERROR) != 0 || plane.bytesused > size_bytes ||
        plane.bytesused <= plane.data_offset) {
      ++drops_.corrupt;
      return enqueue(buffer->index);
    }
    if (held_) {
      ++drops_.stale;
      enqueue(held_->index);
    }
    held_ = {buffer->index, layout_, middle_of_exposure(buffer)};
    held_->image.bytes = std::span(start.get(), plane.bytesused).subspan(plane.data_offset);
  }

  std::chrono::nanoseconds middle_of_exposure(const BufferCall& buffer) {
    const std::chrono::nanoseconds now = monotonic_now();
    const std::chrono::nanoseconds stamp =
        1s * buffer->timestamp.tv_sec + 1us * buffer->timestamp.tv_usec;
    const bool is_monotonic =
        (buffer->flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
    if (!is_monotonic || !clock_.is_plausible(stamp, now)) {
      if (!std::exchange(has_bad_clock_, true)) {
        facts_.warnings.push_back(
            "its driver's clock is " +
            (is_monotonic ? std::to_string((stamp - now) / 1ms) + " ms off" : "not monotonic") +
            ", so frames are stamped as they arrive; time_offset_ms can correct that");
      }
      return now - exposure_ / 2;
    }
    // uvcvideo claims the start of the exposure, but stamps the first packet, which follows it.
    const bool is_start =
        (buffer->flags & V4L2_BUF_FLAG_TSTAMP_SRC_MASK) == V4L2_BUF_FLAG_TSTAMP_SRC_SOE &&
        identity_.driver != "uvcvideo";
    return std::min(now, is_start ? stamp + exposure_ / 2 : stamp - exposure_ / 2);
  }

  std::unique_ptr<VideoDevice> device_;
  PixelPool& pool_;
  VideoIdentity identity_;
  CameraImage layout_;
  V4l2Request request_;
  CameraFacts facts_before_controls_;
  std::vector<Buffer> buffers_;
  std::chrono::nanoseconds exposure_ = {};
  DriverClock clock_;
  bool has_bad_clock_ = false;
  std::optional<Filled> held_;  ///< It goes back later, off the way from the camera to a result.
  std::optional<std::uint32_t> next_sequence_;
};

}  // namespace

std::unique_ptr<Source> open_v4l2_camera(std::unique_ptr<VideoDevice> device,
                                         const V4l2Request& request, PixelPool& pool) {
  return std::make_unique<V4l2Camera>(std::move(device), request, pool);
}

}  // namespace tagd
