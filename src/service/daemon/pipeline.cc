#include "service/daemon/pipeline.h"

#include <pthread.h>

#include <algorithm>
#include <map>

#include "base/log.h"
#include "pipeline/live_camera.h"
#include "pipeline/settings/camera_table.h"
#include "service/daemon/replay_schedule.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kRetryInterval = 200ms;

/// A sick USB camera holds a call for 5 s at a time, and a restart would cost the healthy ones.
constexpr auto kCaptureStall = 30s;

/// A longer gap in a recording is a pause, and is not worth waiting for.
constexpr std::chrono::nanoseconds kMaxRecordedGap = 10s;

}  // namespace

Pipeline::Pipeline(const std::vector<CameraSettings>& cameras, const PipelineLinks& links) {
  if (!cameras.front().is_live()) replay_.emplace();
  for (const CameraSettings& camera : cameras) {
    workers_.push_back(std::make_unique<CameraWorker>(camera, links, stop_.get_token()));
    if (replay_) replay_->add(camera, workers_.back()->pool());
  }
}

void Pipeline::start() {
  for (const auto& worker : workers_) {
    log_info(worker->settings()->name + ": " + worker->describe_backend());
    threads_.emplace_back([this, &worker] {
      run_thread("detect", [&] { worker->run(); });
      worker->close(true);  // After a failure, so that no other camera waits for its frames.
      worker->monitor().set_state(CameraState::kFinished);
      ++finished_workers_;
    });
  }
  threads_.emplace_back([this] {
    run_thread("capture", [this] { replay_ ? replay() : stream(*workers_.front()); });
    capture_beat_.rest();
    for (const auto& worker : workers_) worker->close();
  });
}

bool Pipeline::can_apply(const std::vector<CameraSettings>& cameras) const {
  return std::ranges::equal(cameras, workers_,
                            [](const CameraSettings& camera, const auto& worker) {
                              return camera.can_replace(*worker->settings());
                            });
}

void Pipeline::apply(const std::vector<CameraSettings>& cameras) {
  for (std::size_t i = 0; i < cameras.size(); ++i) workers_[i]->apply(cameras[i]);
}

void Pipeline::stop() {
  request_stop();
  threads_.clear();
}

void Pipeline::check() const {
  if (const std::exception_ptr failure = failure_.copy()) std::rethrow_exception(failure);
}

bool Pipeline::is_stalled() const {
  return capture_beat_.is_silent_for(kCaptureStall) ||
         std::ranges::any_of(workers_, &CameraWorker::is_stalled);
}

std::vector<CameraStatus> Pipeline::status() const {
  std::vector<CameraStatus> statuses;
  for (const auto& worker : workers_) {
    CameraStatus& status = statuses.emplace_back(worker->monitor().status(monotonic_now()));
    // A thread that is stuck in the driver cannot say so itself.
    if (status.state == CameraState::kStreaming && !replay_ &&
        capture_beat_.is_silent_for(2 * hung_after(*worker->settings()))) {
      status.state = CameraState::kDown;
      status.problem = "its driver does not answer";
      status.fps = 0;
    }
  }
  return statuses;
}

/// Until the stop, opening the camera again whenever it fails.
void Pipeline::stream(CameraWorker& worker) {
  LiveCamera camera(worker.settings()->name, worker.pool(), worker.monitor(),
                    std::bind_front(&CameraWorker::decode_ahead, &worker));
  while (!stop_.stop_requested()) {
    capture_beat_.beat();
    try {
      const std::optional<Frame> frame = camera.grab(worker.settings());
      if (!frame) continue;
      Arrival arrival = {*frame, frame->time};
      if (worker.has_time_for(arrival)) {
        capture_beat_.rest();
        worker.process(arrival);
      } else {
        worker.enqueue(std::move(arrival));
      }
    } catch (const CameraError& error) {
      camera.give_up(error);
      sleep_until(monotonic_now() + kRetryInterval, stop_.get_token());
    }
  }
}

/// Frames are numbered and stamped as they enter, but those of a recording keep what they have.
/// So do those that their source has stamped.
void Pipeline::replay() {
  const auto on_bad_input = [this](std::size_t camera, const InputError& error) {
    log_error(error.what());
    workers_[camera]->monitor().count_frames_in(1);
    workers_[camera]->monitor().count_drops({.corrupt = 1});
  };
  ReplaySchedule schedule;
  std::optional<std::chrono::nanoseconds> start;
  std::future<void> last_is_done;
  while (!stop_.stop_requested()) {
    capture_beat_.beat();
    std::optional<Replay::Item> item = replay_->next(on_bad_input);
    capture_beat_.rest();
    if (!item) return;
    for (std::size_t i = 0; i < workers_.size(); ++i) {
      if (replay_->has_ended(i)) workers_[i]->close();
    }
    auto& [index, frame] = *item;
    CameraWorker& worker = *workers_[index];
    const auto camera = worker.settings();
    replay_->adjust(index, *camera);
    try {
      worker.decode_ahead(frame);
    } catch (const BadFrame&) {
      // The worker reports it in its turn.
    }

    const bool is_recorded = !frame.topic.empty();
    const auto due =
        schedule.advance(frame.time, frame.starts_run,
                         is_recorded ? kMaxRecordedGap : std::chrono::nanoseconds::max());
    if (camera->values[kReplay.pace] == Pace::kFast || !start) start = monotonic_now() - due;
    sleep_until(frame.is_stamped ? frame.time : *start + due, stop_.get_token());

    const std::chrono::nanoseconds entry = frame.is_stamped ? frame.time : monotonic_now();
    const std::int64_t count = worker.monitor().count_frames_in(1);
    frame.origin = camera->name;
    if (!is_recorded) {
      if (!frame.is_stamped) frame.index = count;
      frame.time = entry + from_ms(camera->values[kCamera.time_offset_ms]);
      frame.starts_run = false;
    }
    worker.monitor().set_state(CameraState::kStreaming);
    std::promise<void> is_done;
    std::future<void> previous_is_done = std::exchange(last_is_done, is_done.get_future());
    worker.enqueue({std::move(frame), entry, std::move(previous_is_done), std::move(is_done)});
  }
}

/// If one thread fails, all end.
void Pipeline::run_thread(const char* name, const std::function<void()>& work) try {
  pthread_setname_np(pthread_self(), name);
  work();
} catch (...) {
  if (const auto failure = failure_.lock(); !*failure) *failure = std::current_exception();
  request_stop();
}

std::vector<std::vector<CameraSettings>> grouped_for_pipelines(
    const std::vector<CameraSettings>& cameras) {
  std::vector<std::vector<CameraSettings>> groups;
  using Files = std::vector<std::filesystem::path>;
  std::map<std::tuple<Pace, bool, Files>, std::vector<CameraSettings>> recorded;
  const bool are_fused = std::ranges::any_of(
      cameras, [](const CameraSettings& camera) { return camera.values.has(kCamera.mount); });
  for (const CameraSettings& camera : cameras) {
    if (camera.kind->nature == SourceNature::kRecording) {
      const Files files = are_fused ? Files() : camera.files;
      recorded[{camera.values[kReplay.pace], camera.values[kReplay.loop], files}].push_back(camera);
    } else {
      groups.push_back({camera});
    }
  }
  for (auto& [manner, group] : recorded) groups.push_back(std::move(group));
  return groups;
}

}  // namespace tagd
