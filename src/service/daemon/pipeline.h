#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "base/bounded_queue.h"
#include "pipeline/fusion.h"
#include "pipeline/output.h"
#include "service/daemon/feed.h"

namespace tagd {

/// One camera, with a detector and two threads of its own. One captures and decodes, while the
/// other detects and publishes, and one frame may wait between them: a live camera replaces it with
/// a newer one; a replay waits, and loses nothing. While there is ample time before a camera's next
/// frame, the first thread does it all, since waking the second can take as long as the search.
class Pipeline {
 public:
  /// Called for each frame in order, on either thread.
  using Publish = std::function<void(const Publication&)>;

  /// Makes the detector and opens a file, but no camera. Throws InputError or GpuError. With no
  /// hub, there are no poses.
  Pipeline(CameraSettings settings, CameraOpener open_camera, Publish publish,
           PoseHub* poses = nullptr);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  void start();

  /// Returns at once, so that several pipelines can end side by side.
  void request_stop() { stop_.request_stop(); }

  /// Publishes what has been captured, and closes the camera.
  void stop();

  /// Throws what ended a thread, such as a GpuError.
  void check() const;

  /// Whether a thread is stuck. A camera that is down is no stall.
  [[nodiscard]] bool is_stalled() const;

  [[nodiscard]] bool is_finished() const { return is_finished_; }
  [[nodiscard]] CameraStatus status() const;
  [[nodiscard]] const CameraSettings& settings() const { return settings_; }

 private:
  struct Arrival {
    Frame frame;
    std::chrono::nanoseconds since;
  };

  void capture();
  void deliver(Arrival arrival);
  bool has_time_for(const Arrival& arrival);
  void detect();
  void search_and_publish(const Arrival& arrival);
  void run_stage(const char* thread_name, void (Pipeline::*stage)());

  const CameraSettings settings_;
  const CameraOpener open_camera_;
  const Publish publish_;
  PoseHub* const poses_;
  Detector detector_;
  FramePool pool_;
  std::unique_ptr<FrameSource> replay_;
  CameraMonitor monitor_;
  BoundedQueue<Arrival> waiting_{1};
  std::atomic<int> handed_over_ = 0;  ///< Frames that the second thread has yet to finish.
  std::chrono::nanoseconds last_search_time_ = {};  ///< Until published, by whichever thread.
  std::chrono::nanoseconds last_since_ = {};
  std::int64_t last_index_ = INT64_MAX;
  Heartbeat capture_beat_;
  Heartbeat detect_beat_;
  std::atomic<bool> is_finished_ = false;
  mutable std::mutex failure_mutex_;
  std::exception_ptr failure_;
  std::stop_source stop_;
  std::thread capturing_;
  std::thread detecting_;
};

}  // namespace tagd
