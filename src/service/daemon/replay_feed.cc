#include <set>

#include "pipeline/looped_source.h"
#include "pipeline/playlist.h"
#include "service/daemon/feed.h"
#include "service/daemon/replay_schedule.h"
#include "sources/sim/sim_source.h"

namespace tagd {
namespace {

/// A longer gap in a recording lies between two runs, and is not worth waiting for.
constexpr std::chrono::seconds kMaxRecordedGap{10};

/// One pipeline is one camera. Unless a topic was chosen, a recording's first stands for it.
class TopicFilter {
 public:
  explicit TopicFilter(const CameraSettings& settings) : settings_(settings) {}

  bool admits(const std::string& topic) {
    if (topic.empty() || !settings_.topic.empty()) return true;
    if (first_.empty()) first_ = topic;
    if (topic != first_ && others_.insert(topic).second) {
      log_warning(settings_.name + ": playing " + first_ + ", and not " + topic +
                  "; --topic chooses");
    }
    return topic == first_;
  }

 private:
  const CameraSettings& settings_;
  std::string first_;
  std::set<std::string> others_;
};

}  // namespace

std::unique_ptr<FrameSource> open_replay(const CameraSettings& settings, FramePool& pool) {
  const std::string& source = settings.request.source;
  if (source == kSimSourceName) {
    return open_sim(settings.detector.families, pool,
                    settings.geometry.mount.value_or(SimWorld::kMount));
  }
  return (settings.loop ? open_looped : open_path)(source, pool, settings.topic);
}

void feed_replay(const FeedLinks& links, FrameSource& source) {
  const auto on_bad_input = [&](const InputError& error) {
    log_error(error.what());
    links.monitor.count_frames_in(1);
    links.monitor.count_drops({.corrupt = 1});
  };
  TopicFilter filter(links.settings);
  ReplaySchedule schedule;
  std::optional<std::chrono::nanoseconds> start;
  while (!links.stop.stop_requested()) {
    links.heartbeat.beat();
    std::optional<Frame> frame = next_readable(source, on_bad_input);
    links.heartbeat.rest();
    if (!frame) return;
    if (!filter.admits(frame->topic)) continue;

    const bool is_recorded = !frame->topic.empty();
    if (!start) start = monotonic_now();
    if (links.settings.pace == Pace::kRecorded) {
      const auto max_step = is_recorded ? kMaxRecordedGap : std::chrono::nanoseconds::max();
      sleep_until(*start + schedule.advance(frame->time, max_step), links.stop);
    }
    const std::chrono::nanoseconds now = monotonic_now();
    const std::int64_t index = links.monitor.count_frames_in(1);
    frame->origin = links.settings.name;
    if (!is_recorded) {
      frame->index = index;
      frame->time = now;
    }
    links.monitor.set_state(CameraState::kStreaming);
    links.deliver(std::move(*frame), now);
  }
}

}  // namespace tagd
