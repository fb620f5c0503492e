#include "sources/v4l2/v4l2_camera.h"

#include <algorithm>

#include "base/clock.h"
#include "sources/v4l2/driver_clock.h"
#include "sources/v4l2/v4l2_buffers.h"
#include "sources/v4l2/v4l2_controls.h"
#include "sources/v4l2/v4l2_modes.h"

namespace tagd {
namespace {

/// Unmapping and closing end the stream, and let an unplugged camera return under its old number.
class V4l2Camera : public Source {
 public:
  V4l2Camera(std::unique_ptr<VideoDevice> device, const V4l2Request& request, PixelPool& pool)
      : device_(std::move(device)),
        identity_(identify(*device_)),
        buffers_(*device_, identity_.buffer_type, set_mode(*device_, identity_, request, facts_),
                 pool),
        request_(request),
        facts_before_controls_(facts_),
        clock_(*device_, identity_),
        gaps_(identity_.is_tegra()) {
    // Tegra gives its sensor the controls as the stream starts, and later only those that change.
    if (identity_.is_tegra()) apply_controls();
    clock_.note_empty_queue(monotonic_now());
    check_video_call(device_->ioctl(VIDIOC_STREAMON, &identity_.buffer_type), "start streaming");
    apply_controls();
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
      // Some cameras forget their controls as a stream starts, and take none until it runs.
      if (!std::exchange(has_streamed_, true)) apply_controls();
      take(*buffer);
    }
    if (!held_) return std::nullopt;

    return Frame{buffers_.take_picture(held_->buffer), held_->time};
  }

  void adjust(const CameraSettings& camera) override {
    const V4l2Request request = v4l2_request(camera.values);
    if (request == request_) return;
    release_controls(*device_, std::exchange(request_, request), request);
    apply_controls();
  }

 private:
  struct Filled {
    BufferCall buffer;
    std::chrono::nanoseconds time;
  };

  void apply_controls() {
    const std::string_view clock = facts_.clock;
    facts_ = facts_before_controls_;
    facts_.clock = clock;
    exposure_ = set_controls(*device_, request_, facts_);
    facts_.frame_time = std::max(facts_.frame_time, exposure_);
  }

  /// Holds the buffer in place of any older one, unless it is corrupt.
  void take(const BufferCall& buffer) {
    drops_.driver += gaps_.lost_before(buffer);

    if (!buffers_.is_sound(buffer)) {
      ++drops_.corrupt;
      return buffers_.enqueue(buffer->index);
    }
    if (held_) {
      ++drops_.stale;
      buffers_.enqueue(held_->buffer->index);
    }
    held_ = {buffer, clock_.middle_of_exposure(buffer, exposure_, facts_)};
  }

  std::unique_ptr<VideoDevice> device_;
  VideoIdentity identity_;
  V4l2Buffers buffers_;
  V4l2Request request_;
  CameraFacts facts_before_controls_;
  std::chrono::nanoseconds exposure_ = {};
  DriverClock clock_;
  GapCounter gaps_;
  bool has_streamed_ = false;
  std::optional<Filled> held_;  ///< It goes back later, off the way from the camera to a result.
};

}  // namespace

std::unique_ptr<Source> open_v4l2_camera(std::unique_ptr<VideoDevice> device,
                                         const V4l2Request& request, PixelPool& pool) {
  return std::make_unique<V4l2Camera>(std::move(device), request, pool);
}

}  // namespace tagd
