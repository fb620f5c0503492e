#include "sources/gstreamer/gst_camera.h"

#include "base/clock.h"
#include "base/secrets.h"
#include "base/system/child_process.h"
#include "formats/raw_pixels.h"
#include "sources/gstreamer/player_message.h"

namespace tagd {
namespace {

class GstCamera : public Source {
 public:
  GstCamera(const std::string& description, PixelPool& pool)
      : pool_(pool),
        player_(own_program().replace_filename("tagd-gst"), {},
                {std::string(kPipelineVariable) + '=' + description}) {
    expect_message();
  }

  std::optional<Frame> next() override {
    const std::chrono::nanoseconds deadline = monotonic_now() + kMaxWait;
    if (!body_) {
      if (!receive(deadline)) return std::nullopt;
      expect_body();
    }
    if (!receive(deadline)) return std::nullopt;

    const PlayerMessage message = message_;
    FrameMemory body = std::move(body_);
    expect_message();
    if (message.is_failure)
      throw CameraError(without_secrets({body.get(), body.get() + message.size_bytes}));
    note(message);
    CameraImage image = message.layout;
    image.bytes = {body.get(), message.size_bytes};
    const bool is_whole =
        needs_no_copy(image) && image.bytes.size() == image.stride_bytes * image.height;
    return Frame{is_whole ? std::make_shared<FrameBuffer>(adopt_rows(image, std::move(body)))
                          : std::make_shared<FrameBuffer>(image, pool_),
                 message.time};
  }

 private:
  void expect_message() {
    missing_ = {reinterpret_cast<std::uint8_t*>(&message_), sizeof message_};
  }

  void expect_body() {
    if (message_.size_bytes > PlayerMessage::kMaxBytes)
      throw CameraError("its frames are too large");
    const bool is_searched_in_place = !message_.is_failure && needs_no_copy(message_.layout);
    body_ = is_searched_in_place ? pool_.take_bytes(message_.size_bytes)
                                 : allocate_on_heap(message_.size_bytes);
    missing_ = {body_.get(), message_.size_bytes};
  }

  /// Says whether nothing is missing any more.
  bool receive(std::chrono::nanoseconds deadline) {
    if (!player_.read(missing_, deadline))
      throw CameraError("the pipeline crashed: " + player_.end());
    return missing_.empty();
  }

  void note(const PlayerMessage& message) {
    drops_.stale += message.replaced;
    facts_.mode = message.format_name.data();
    if (message.layout.width != 0) {
      facts_.mode +=
          ' ' + std::to_string(message.layout.width) + 'x' + std::to_string(message.layout.height);
    }
    facts_.clock = message.is_stamped ? "pipeline" : "arrival";
    facts_.frame_time = message.frame_time;
  }

  PixelPool& pool_;
  ChildProcess player_;
  PlayerMessage message_;
  FrameMemory body_;                 ///< Null until that message is whole.
  std::span<std::uint8_t> missing_;  ///< Of one or the other.
};

}  // namespace

std::unique_ptr<Source> open_gst_camera(const std::string& description, PixelPool& pool) try {
  if (TAGD_GSTREAMER == 0) {
    throw Error(
        "this tagd was built without GStreamer, which gst: and argus: sources need; install "
        "libgstreamer-plugins-base1.0-dev and build with -DTAGD_GSTREAMER=ON");
  }
  return std::make_unique<GstCamera>(description, pool);
} catch (const Error& error) {
  throw CameraError(error.what());
}

}  // namespace tagd
