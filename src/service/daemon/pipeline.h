#pragma once

#include <exception>
#include <thread>

#include "pipeline/replay.h"
#include "service/daemon/camera_worker.h"

namespace tagd {

/// The threads of one camera, or of all that replay recordings together. One captures and decodes,
/// and one for each camera detects and publishes. While there is ample time before a live camera's
/// next frame, the first does it all, since waking the second can take as long as the search.
class Pipeline {
 public:
  /// Makes the detectors and opens files, but no camera. Throws InputError or GpuError.
  Pipeline(const std::vector<CameraSettings>& cameras, const PipelineLinks& links);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { stop(); }

  void start();

  /// Whether it can go on with these cameras, with none opened again.
  [[nodiscard]] bool can_apply(const std::vector<CameraSettings>& cameras) const;
  void apply(const std::vector<CameraSettings>& cameras);

  /// Returns at once, so that several pipelines can end side by side.
  void request_stop() { stop_.request_stop(); }

  /// Publishes what has been captured, and closes the camera.
  void stop();

  /// Throws what ended a thread, such as a GpuError.
  void check() const;

  /// Whether a thread is stuck. A camera that is down is no stall.
  [[nodiscard]] bool is_stalled() const;

  [[nodiscard]] bool is_finished() const { return finished_workers_ == workers_.size(); }
  [[nodiscard]] std::vector<CameraStatus> status() const;

 private:
  void stream(CameraWorker& worker);
  void replay();
  void run_thread(const char* name, const std::function<void()>& work);

  std::stop_source stop_;
  std::vector<std::unique_ptr<CameraWorker>> workers_;
  std::optional<Replay> replay_;
  Heartbeat capture_beat_;
  std::atomic<std::size_t> finished_workers_ = 0;
  Guarded<std::exception_ptr> failure_;
  std::vector<std::jthread> threads_;
};

/// Which cameras share a pipeline: those that play recordings, if they also pace and loop alike.
/// Different recordings need not be on one clock, so they share one only if cameras are fused.
std::vector<std::vector<CameraSettings>> grouped_for_pipelines(
    const std::vector<CameraSettings>& cameras);

}  // namespace tagd
