#include "service/daemon/pipeline.h"

#include <pthread.h>

#include <utility>

#include "pipeline/timed_search.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

/// Then the watchdog goes unfed, and its own time begins to run.
constexpr auto kDetectStall = 1s;

/// A sick USB camera holds a call for 5 s at a time, and a restart would cost the healthy ones.
constexpr auto kCaptureStall = 30s;

Detector detector_for(const CameraSettings& settings) try {
  return Detector(settings.detector);
} catch (const GpuError& error) {
  throw GpuError(settings.name + ": backend=cuda: " + error.what());
}

}  // namespace

Pipeline::Pipeline(CameraSettings settings, CameraOpener open_camera, Publish publish,
                   PoseHub* poses)
    : settings_(std::move(settings)),
      open_camera_(std::move(open_camera)),
      publish_(std::move(publish)),
      poses_(poses),
      detector_(detector_for(settings_)),
      pool_(frame_pool_for(detector_)),
      replay_(settings_.is_live() ? nullptr : open_replay(settings_, pool_)),
      monitor_(settings_.name, detector_.backend() == Backend::kCuda ? "cuda" : "cpu") {
  if (poses_ && replay_ && settings_.geometry.mount && !settings_.loop) {
    poses_->replay_order().join(&settings_);
  }
}

Pipeline::~Pipeline() {
  stop();
  if (poses_) poses_->replay_order().leave(&settings_);  // It may never have started.
}

void Pipeline::start() {
  log_info(settings_.name + ": using the " + status().backend +
           " back end: " + detector_.backend_note());
  detecting_ = std::thread([this] {
    run_stage("detect", &Pipeline::detect);
    if (poses_) poses_->replay_order().leave(&settings_);
    monitor_.set_state(CameraState::kFinished);
    is_finished_ = true;
  });
  capturing_ = std::thread([this] { run_stage("capture", &Pipeline::capture); });
}

void Pipeline::stop() {
  request_stop();
  if (capturing_.joinable()) capturing_.join();
  waiting_.close();
  if (detecting_.joinable()) detecting_.join();
}

void Pipeline::check() const {
  const std::lock_guard lock(failure_mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

bool Pipeline::is_stalled() const {
  return detect_beat_.is_silent_for(kDetectStall) || capture_beat_.is_silent_for(kCaptureStall);
}

CameraStatus Pipeline::status() const {
  CameraStatus status = monitor_.status(monotonic_now());
  // A thread that is stuck in the driver cannot say so itself.
  if (status.state == CameraState::kStreaming && settings_.is_live() &&
      capture_beat_.is_silent_for(2 * settings_.hung_after)) {
    status.state = CameraState::kDown;
    status.problem = "its driver does not answer";
    status.fps = 0;
  }
  return status;
}

void Pipeline::capture() {
  const auto take = [&](Frame frame, std::chrono::nanoseconds since) {
    deliver({std::move(frame), since});
  };
  const FeedLinks links = {settings_, monitor_, capture_beat_, take, stop_.get_token()};
  if (replay_) {
    feed_replay(links, *replay_);
  } else {
    feed_live(links, open_camera_, pool_);
  }
  capture_beat_.rest();
}

void Pipeline::deliver(Arrival arrival) {
  if (!replay_ && has_time_for(arrival)) {
    capture_beat_.rest();
    search_and_publish(arrival);
    return capture_beat_.beat();
  }
  if (!replay_) detect_beat_.end_rest();
  ++handed_over_;
  const bool is_kept = replay_ ? waiting_.push_when_free(std::move(arrival))
                               : waiting_.push_over_oldest(std::move(arrival));
  if (is_kept) return;
  --handed_over_;
  monitor_.count_drops({.stale = 1});
}

/// Whether a search that took twice as long as the last would end before the next frame comes.
bool Pipeline::has_time_for(const Arrival& arrival) {
  const std::int64_t index = arrival.frame.index;
  const std::int64_t frames = index - std::exchange(last_index_, index);
  const std::chrono::nanoseconds span = arrival.since - std::exchange(last_since_, arrival.since);
  return handed_over_ == 0 && frames > 0 &&
         arrival.frame.decode_time + 2 * last_search_time_ < span / frames;
}

void Pipeline::detect() {
  while (const std::optional<Arrival> arrival = waiting_.pop()) {
    search_and_publish(*arrival);
    --handed_over_;
  }
}

void Pipeline::search_and_publish(const Arrival& arrival) {
  const std::chrono::nanoseconds start = monotonic_now();
  detect_beat_.beat();
  FrameReport report = timed_search(detector_, arrival.frame);
  if (replay_) detect_beat_.rest();  // It may wait for a slow reader, or for another camera.
  const std::string pose_inputs =
      poses_ ? poses_->add_poses(settings_, arrival.frame, report, stop_.get_token()) : "";
  publish_({.frame = arrival.frame,
            .report = report,
            .may_wait = replay_ != nullptr,
            .stop = stop_.get_token(),
            .pose_inputs = pose_inputs,
            .captured = arrival.since});
  const std::chrono::nanoseconds end = monotonic_now();
  monitor_.count_result(arrival.since, end);
  last_search_time_ = end - start;
  detect_beat_.rest();
}

/// However a stage ends, the other one ends too.
void Pipeline::run_stage(const char* thread_name, void (Pipeline::*stage)()) {
  pthread_setname_np(pthread_self(), thread_name);
  try {
    (this->*stage)();
  } catch (...) {
    const std::lock_guard lock(failure_mutex_);
    if (!failure_) failure_ = std::current_exception();
    request_stop();
  }
  waiting_.close();
}

}  // namespace tagd
