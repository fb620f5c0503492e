#include <algorithm>
#include <optional>

#include "formats/image/decode.h"
#include "service/daemon/feed.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kNever = std::chrono::nanoseconds::max();
constexpr auto kRetryInterval = 200ms;
constexpr auto kGrabTimeout = 50ms;  ///< Bounds how long a stop takes.

class LiveFeed {
 public:
  LiveFeed(const FeedLinks& links, FramePool& pool)
      : links_(links), settings_(links.settings), pool_(pool), log_(links.settings.name) {}

  void run(const CameraOpener& open) {
    while (!links_.stop.stop_requested()) {
      links_.heartbeat.beat();
      std::unique_ptr<Camera> camera;  // Closed after the report, since closing can be slow.
      try {
        camera = open(settings_.request);
        stream(*camera);
      } catch (const CameraError& error) {
        report_down(error.what());
      }
      camera.reset();
      sleep_until(monotonic_now() + kRetryInterval, links_.stop);
    }
  }

 private:
  /// Returns at the stop, and otherwise throws CameraError.
  void stream(Camera& camera) {
    std::chrono::nanoseconds deadline =
        monotonic_now() + std::max(camera.start_time(), settings_.hung_after);
    std::chrono::nanoseconds first_repeat = kNever;
    bool saw_corrupt = false;
    while (!links_.stop.stop_requested()) {
      links_.heartbeat.beat();
      const std::chrono::nanoseconds asked = monotonic_now();
      Grab grab = camera.grab(kGrabTimeout);
      const std::int64_t index =
          links_.monitor.count_frames_in(grab.drops.total() + (grab.image ? 1 : 0));
      std::optional<Frame> frame = decode_or_drop(grab);
      const bool is_repeat = frame && repeats_last(*frame);
      if (is_repeat) ++grab.drops.frozen;
      links_.monitor.count_drops(grab.drops);
      saw_corrupt = !frame && (saw_corrupt || grab.drops.corrupt > 0);

      if (frame) deadline = monotonic_now() + settings_.hung_after;
      if (frame && !is_repeat) {
        first_repeat = kNever;
        check_lens_suits(frame->view);
        report_streaming(camera.facts());
        deliver(std::move(*frame), index, grab.time);
      }
      if (is_repeat) first_repeat = std::min(first_repeat, asked);
      if (is_repeat && asked - first_repeat >= settings_.frozen_after) {
        throw CameraError("it is frozen, or sees nothing: the same picture comes again and again");
      }
      // By the time of asking, so that a pause of tagd itself is not blamed on the camera.
      if (asked > deadline) {
        throw CameraError(saw_corrupt ? "it sends only corrupt frames; check its cable"
                                      : "it is open, but sends no frames");
      }
    }
  }

  std::optional<Frame> decode_or_drop(Grab& grab) {
    if (!grab.image) return std::nullopt;
    try {
      return decode(*grab.image, pool_);
    } catch (const InputError& error) {
      ++grab.drops.corrupt;
      corruption_log_.write(LogLevel::kDebug, error.what());
      return std::nullopt;
    }
  }

  void check_lens_suits(const FrameView& view) const try {
    if (settings_.detector.lens) lens_for_frame(*settings_.detector.lens, view.width, view.height);
  } catch (const InputError& error) {
    links_.monitor.count_drops({.corrupt = 1});
    throw CameraError(error.what());
  }

  /// A sensor's noise makes real frames differ within a few bytes, so this costs next to nothing.
  [[nodiscard]] bool repeats_last(const Frame& frame) const {
    return settings_.frozen_after > 0ms && last_.memory &&
           std::ranges::equal(frame.bytes(), last_.bytes());
  }

  void deliver(Frame frame, std::int64_t index, std::chrono::nanoseconds time) {
    last_ = {.memory = frame.memory, .view = frame.view};
    frame.origin = settings_.name;
    frame.index = index;
    frame.time = time + settings_.time_offset;
    links_.deliver(std::move(frame), time + settings_.time_offset);
  }

  void report_streaming(const CameraFacts& facts) {
    if (facts != facts_) {
      for (const std::string& warning : facts.warnings) {
        if (std::ranges::count(facts_.warnings, warning) > 0) continue;
        log_.write(LogLevel::kWarning, warning);
      }
      links_.monitor.set_facts(facts_ = facts);
    }
    if (links_.monitor.set_state(CameraState::kStreaming)) {
      log_.write(LogLevel::kInfo, "streaming " + facts.mode);
    }
  }

  void report_down(const std::string& problem) {
    if (links_.monitor.set_state(CameraState::kDown, problem)) {
      log_.write(LogLevel::kError, "down: " + problem);
    }
  }

  const FeedLinks& links_;
  const CameraSettings& settings_;
  FramePool& pool_;
  LimitedLog log_;
  LimitedLog corruption_log_{settings_.name};
  CameraFacts facts_;
  Frame last_;  ///< Kept across a reopening, so that a camera that is still frozen stays down.
};

}  // namespace

void feed_live(const FeedLinks& links, const CameraOpener& open, FramePool& pool) {
  LiveFeed(links, pool).run(open);
}

}  // namespace tagd
