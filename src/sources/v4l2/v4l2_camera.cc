#include "sources/v4l2/v4l2_camera.h"

#include <algorithm>

#include "base/clock.h"
#include "sources/v4l2/driver_clock.h"
#include "sources/v4l2/v4l2_buffers.h"
#include "sources/v4l2/v4l2_controls.h"
#include "sources/v4l2/v4l2_modes.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

/// A longer step in the sequence means that the driver began to count anew.
constexpr std::uint32_t kMaxSequenceGap = 1'000'000;

/// Unmapping and closing end the stream, and let an unplugged camera return under its old number.
class V4l2Camera : public Source {
 public:
  V4l2Camera(std::unique_ptr<VideoDevice> device, const V4l2Request& request, PixelPool& pool)
      : device_(std::move(device)),
        identity_(identify(*device_)),
        buffers_(*device_, identity_.buffer_type, set_mode(*device_, identity_, request, facts_),
                 pool),
        request_(request),
        facts_before_controls_(facts_) {
    clock_.note_empty_queue(monotonic_now());
    check_video_call(device_->ioctl(VIDIOC_STREAMON, &identity_.buffer_type), "start streaming");
    // Only now, since some cameras forget their controls as a stream starts.
    exposure_ = set_controls(*device_, request, facts_);
  }

  std::optional<Frame> next() override {
    if (held_) buffers_.enqueue(std::exchange(held_, std::nullopt)->buffer->index);
    device_->wait(kMaxWait);
    for (std::size_t count = 0; count < buffers_.count(); ++count) {
      const std::chrono::nanoseconds asked = monotonic_now();
      const std::optional<BufferCall> buffer = buffers_.dequeue();
      if (!buffer) {
        clock_.note_empty_queue(asked);
        break;
      }
      take(*buffer);
    }
    if (!held_) return std::nullopt;
    return Frame{buffers_.take_picture(held_->buffer), held_->time};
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
  struct Filled {
    BufferCall buffer;
    std::chrono::nanoseconds time;
  };

  /// Holds the buffer in place of any older one, unless it is corrupt.
  void take(const BufferCall& buffer) {
    const std::uint32_t gap = buffer->sequence - next_sequence_.value_or(buffer->sequence);
    if (gap < kMaxSequenceGap) drops_.driver += gap;
    next_sequence_ = buffer->sequence + 1;

    if (!buffers_.is_sound(buffer)) {
      ++drops_.corrupt;
      return buffers_.enqueue(buffer->index);
    }
    if (held_) {
      ++drops_.stale;
      buffers_.enqueue(held_->buffer->index);
    }
    held_ = {buffer, middle_of_exposure(buffer)};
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
  VideoIdentity identity_;
  V4l2Buffers buffers_;
  V4l2Request request_;
  CameraFacts facts_before_controls_;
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
