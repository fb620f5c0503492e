#include "service/daemon/no_tag_watch.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "pipeline/no_tag_hint.h"
#include "pipeline/settings/detector_table.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds kMaxPause = 30s;
constexpr int kNiceness = 19;

std::string look_at(const Frame& frame, const DetectorOptions& options) try {
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
  PixelPool heap;
  return no_tag_hint(frame.on_host(heap).view, options);
} catch (const std::exception&) {
  return {};  // It is only a hint.
}

}  // namespace

void NoTagWatch::apply(const Settings& settings) {
  const std::lock_guard lock(mutex_);
  auto old = std::exchange(cameras_, {});
  for (const CameraSettings& camera : settings.cameras) {
    const bool is_same =
        old.contains(camera.name) && camera.can_replace(old.at(camera.name).settings);
    cameras_.emplace(camera.name, is_same ? old.at(camera.name) : Camera{camera});
  }
}

void NoTagWatch::publish(const Publication& publication) {
  if (publication.frame.peer_result) return;
  const std::lock_guard lock(mutex_);
  const auto found = cameras_.find(publication.report.source);
  if (found == cameras_.end() || found->second.has_given_a_tag) return;
  Camera& camera = found->second;
  if (!publication.report.result.detections.empty()) {
    camera.has_given_a_tag = true;
    camera.hint.clear();
  } else if (camera.hint.empty() && !waiting_ && monotonic_now() >= camera.next_look) {
    waiting_ = publication.frame;
    camera.next_look = monotonic_now() + camera.pause;
    camera.pause = std::min(2 * camera.pause, kMaxPause);
  }
}

void NoTagWatch::poll(bool is_last) {
  if (look_.valid() && (is_last || look_.wait_for(0s) == std::future_status::ready)) finish_look();
  if (!look_.valid()) start_look();
  if (look_.valid() && is_last) finish_look();
}

void NoTagWatch::start_look() {
  const std::lock_guard lock(mutex_);
  const std::optional<Frame> frame = std::exchange(waiting_, std::nullopt);
  if (!frame || !cameras_.contains(frame->origin) || cameras_.at(frame->origin).has_given_a_tag)
    return;
  looked_at_ = frame->origin;
  look_ = std::async(std::launch::async, look_at, *frame,
                     detector_options(cameras_.at(looked_at_).settings.values));
}

void NoTagWatch::finish_look() {
  const std::string hint = look_.get();
  const std::lock_guard lock(mutex_);
  const auto camera = cameras_.find(looked_at_);
  if (hint.empty() || camera == cameras_.end() || camera->second.has_given_a_tag) return;
  if (std::exchange(camera->second.hint, hint) != hint) log_warning(looked_at_ + ": " + hint);
}

std::string NoTagWatch::hint_for(const std::string& camera) const {
  const std::lock_guard lock(mutex_);
  return cameras_.contains(camera) ? cameras_.at(camera).hint : "";
}

}  // namespace tagd
