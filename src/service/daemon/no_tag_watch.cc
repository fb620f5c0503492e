#include "service/daemon/no_tag_watch.h"

#include <sys/resource.h>
#include <unistd.h>

#include <thread>

#include "base/clock.h"
#include "base/log.h"
#include "pipeline/no_tag_hint.h"
#include "pipeline/settings/detector_table.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds kMaxPause = 30s;
constexpr std::chrono::nanoseconds kPatience = 1min;
constexpr int kNiceness = 19;

std::string look_at(Frame frame, const DetectorOptions& options) try {
  // It searches a copy, since the frame's memory may be CUDA's, and the process may end meanwhile.
  PixelPool heap;
  FrameView view = frame.on_host(heap).view;
  const std::span bytes = frame.on_host(heap).bytes();
  const std::vector copy(bytes.begin(), bytes.end());
  view.data = copy.data();
  frame = {};
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
  return no_tag_hint(view, options);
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

void NoTagWatch::poll() {
  if (look_.valid() && look_.wait_for(0s) == std::future_status::ready) finish_look();
  if (!look_.valid()) start_look();
}

void NoTagWatch::finish() {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  poll();
  while (look_.valid() && look_.wait_until(deadline) == std::future_status::ready) poll();
}

void NoTagWatch::start_look() {
  const std::lock_guard lock(mutex_);
  std::optional<Frame> frame = std::exchange(waiting_, std::nullopt);
  if (!frame || !cameras_.contains(frame->origin) || cameras_.at(frame->origin).has_given_a_tag)
    return;
  looked_at_ = frame->origin;
  std::packaged_task look(look_at);
  look_ = look.get_future();
  std::thread(std::move(look), std::move(*frame),
              detector_options(cameras_.at(looked_at_).settings.values))
      .detach();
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
