#include "pipeline/live_camera.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "formats/image/decode.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kGrabTimeout = 50ms;  ///< Bounds how long a stop takes.
constexpr auto kPatience = 5000ms;

class CameraSource : public FrameSource {
 public:
  CameraSource(std::unique_ptr<Camera> camera, FramePool& pool, std::function<bool()> should_stop)
      : camera_(std::move(camera)), pool_(pool), should_stop_(std::move(should_stop)) {}

  std::optional<Frame> next() override {
    const auto deadline = monotonic_now() + std::max(camera_->start_time(), kPatience);
    while (!should_stop_()) {
      const bool is_last_try = monotonic_now() > deadline;
      if (std::optional<Frame> frame = try_grab()) return frame;
      if (is_last_try) throw CameraError("the camera is open, but sends no usable frames");
    }
    return std::nullopt;
  }

 private:
  std::optional<Frame> try_grab() try {
    const Grab grab = camera_->grab(kGrabTimeout);
    if (!grab.image) return std::nullopt;
    Frame frame = decode(*grab.image, pool_);
    frame.origin = "camera";
    frame.index = frames_++;
    frame.time = grab.time;
    return frame;
  } catch (const InputError&) {
    return std::nullopt;  // A corrupt frame now and then is everyday life for a camera.
  }

  std::unique_ptr<Camera> camera_;
  FramePool& pool_;
  std::function<bool()> should_stop_;
  std::int64_t frames_ = 0;
};

}  // namespace

std::unique_ptr<FrameSource> frames_of(std::unique_ptr<Camera> camera, FramePool& pool,
                                       std::function<bool()> should_stop) {
  return std::make_unique<CameraSource>(std::move(camera), pool, std::move(should_stop));
}

}  // namespace tagd
