#include "service/daemon/camera_worker.h"

#include "base/log.h"

namespace tagd {
namespace {

/// Then the watchdog goes unfed, and its own time begins to run.
constexpr std::chrono::seconds kStallTime{1};

}  // namespace

CameraWorker::CameraWorker(const CameraSettings& camera, PipelineLinks links, std::stop_token stop)
    : links_(std::move(links)),
      stop_(std::move(stop)),
      is_live_(camera.is_live()),
      camera_(std::make_shared<CameraSettings>(camera)),
      processor_(camera, links_.fusion),
      applied_(camera_.copy()),
      monitor_(camera.name, backend_name(processor_.detector().backend())) {}

bool CameraWorker::has_time_for(const Arrival& arrival) {
  const std::int64_t index = arrival.frame.index;
  const std::int64_t frames = index - std::exchange(last_index_, index);
  const std::chrono::nanoseconds span = arrival.since - std::exchange(last_since_, arrival.since);
  return unfinished_ == 0 && frames > 0 &&
         arrival.frame.buffer->decode_time() + 2 * last_search_time_ < span / frames;
}

void CameraWorker::process(const Arrival& arrival) try {
  const std::chrono::nanoseconds start = monotonic_now();
  heartbeat_.beat();
  if (const auto camera = settings(); camera != applied_) processor_.apply(*(applied_ = camera));

  const auto wait_for_turn = [&] {
    // A replay may wait for another camera, and then for a slow reader.
    if (!is_live_) heartbeat_.rest();
    if (arrival.previous_is_done.valid()) arrival.previous_is_done.wait();
  };
  auto [report, inputs] =
      processor_.process(arrival.frame, links_.robot_inputs.inputs_for(arrival.frame),
                         {.wait_for_turn = wait_for_turn});
  links_.publish({.frame = arrival.frame,
                  .report = report,
                  .may_wait = !is_live_,
                  .stop = stop_,
                  .pose_inputs = std::move(inputs),
                  .captured = arrival.since,
                  .robot = links_.robot_inputs.robot_at(arrival.since)});

  const std::chrono::nanoseconds end = monotonic_now();
  monitor_.count_result(arrival.since, end, report.decoder);
  last_search_time_ = end - start;
  heartbeat_.rest();
} catch (const BadFrame& error) {
  if (!is_live_) log_error(error.what());  // For a camera it is everyday life.
  monitor_.count_drops({.corrupt = 1});
  heartbeat_.rest();
}

void CameraWorker::enqueue(Arrival arrival) {
  if (is_live_) heartbeat_.end_rest();
  ++unfinished_;
  const bool is_kept = is_live_ ? waiting_.push_over_oldest(std::move(arrival))
                                : waiting_.push_when_free(std::move(arrival));
  if (is_kept) return;
  --unfinished_;
  monitor_.count_drops({.stale = 1});
}

void CameraWorker::run() {
  while (const std::optional<Arrival> arrival = waiting_.pop()) {
    process(*arrival);
    --unfinished_;
  }
}

void CameraWorker::close(bool discard) {
  waiting_.close();
  while (discard && waiting_.try_pop()) monitor_.count_drops({.stale = 1});
}

bool CameraWorker::is_stalled() const { return heartbeat_.is_silent_for(kStallTime); }

}  // namespace tagd
