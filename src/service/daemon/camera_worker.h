#pragma once

#include <atomic>
#include <future>

#include "base/bounded_queue.h"
#include "base/heartbeat.h"
#include "pipeline/frame_processor.h"
#include "pipeline/output.h"
#include "pipeline/status/camera_monitor.h"

namespace tagd {

/// What all cameras share. It outlives them.
struct PipelineLinks {
  Fusion& fusion;
  const RobotInputLog& robot_inputs;
  std::function<void(const Publication&)> publish;  ///< For each camera's frames in order.
};

/// A frame on its way from the capturing thread to a result.
struct Arrival {
  Frame frame;
  std::chrono::nanoseconds since;  ///< The time from which its latency counts.

  // A replay's frames form a chain: each is fused once the one before has died.
  std::future<void> previous_is_done = {};
  std::optional<std::promise<void>> is_done = {};
};

/// Processes and publishes one camera's frames. One frame may wait for it: a live camera replaces
/// that with a newer one, while a replay waits, and loses nothing.
class CameraWorker {
 public:
  /// Makes the detector. Throws InputError or GpuError.
  CameraWorker(const CameraSettings& camera, PipelineLinks links, std::stop_token stop);

  // For the capturing thread.

  /// Whether a search that took twice as long as the last would end before the next frame comes.
  bool has_time_for(const Arrival& arrival);
  void decode_ahead(const Frame& frame) { processor_.decode_ahead(frame); }
  void process(const Arrival& arrival);
  void enqueue(Arrival arrival);

  /// For the worker's own thread: processes what is enqueued, until it is closed.
  void run();

  // For any thread.

  /// It takes no more frames. With `discard`, those that wait are dropped too.
  void close(bool discard = false);

  /// From the next frame on.
  void apply(const CameraSettings& camera) {
    camera_.replace(std::make_shared<CameraSettings>(camera));
  }

  [[nodiscard]] std::shared_ptr<const CameraSettings> settings() const { return camera_.copy(); }
  [[nodiscard]] bool is_stalled() const;
  [[nodiscard]] std::string describe_backend() const { return processor_.describe_backend(); }
  PixelPool& pool() { return processor_.pool(); }
  CameraMonitor& monitor() { return monitor_; }

 private:
  const PipelineLinks links_;
  const std::stop_token stop_;
  const bool is_live_;
  Guarded<std::shared_ptr<const CameraSettings>> camera_;
  BoundedQueue<Arrival> waiting_{1};
  std::atomic<int> unfinished_ = 0;  ///< Frames that were enqueued, and are not yet published.
  Heartbeat heartbeat_;

  // For the capturing thread while nothing is unfinished, and otherwise for the worker's own.
  FrameProcessor processor_;
  std::shared_ptr<const CameraSettings> applied_;
  std::chrono::nanoseconds last_search_time_ = {};

  // For the capturing thread.
  std::chrono::nanoseconds last_since_ = {};
  std::int64_t last_index_ = INT64_MAX;

  CameraMonitor monitor_;
};

}  // namespace tagd
