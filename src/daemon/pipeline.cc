#include "daemon/pipeline.h"

#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <utility>

#include "daemon/bounded_queue.h"
#include "daemon/replay_schedule.h"
#include "daemon/timed_search.h"

namespace tagd {
namespace {

using Clock = std::chrono::steady_clock;

void sleep_until(Clock::time_point time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, time, [] { return false; });
}

class Pipeline {
 public:
  Pipeline(FrameSource& source, Detector& detector, const PipelineOptions& options)
      : source_(source), detector_(detector), options_(options) {}

  void run(const std::stop_token& stop) {
    const std::stop_callback forward(stop, [&] { stop_capture_.request_stop(); });
    std::future<void> capturing;
    std::future<void> detecting;
    try {
      capturing = start(&Pipeline::capture, frames_);
      detecting = start(&Pipeline::detect, reports_);
      while (const std::optional<FrameReport> report = reports_.pop()) options_.publish(*report);
      detecting.get();
      capturing.get();
    } catch (...) {
      // The futures wait for their threads, so nothing may be left for those to wait on.
      stop_capture_.request_stop();
      frames_.close();
      reports_.close();
      throw;
    }
  }

 private:
  /// Runs a stage on a new thread, and closes its output however it ends.
  template <typename Item>
  std::future<void> start(void (Pipeline::*stage)(), BoundedQueue<Item>& output) {
    return std::async(std::launch::async, [this, stage, &output] {
      const auto close = [](BoundedQueue<Item>* queue) { queue->close(); };
      const std::unique_ptr<BoundedQueue<Item>, decltype(close)> closer(&output, close);
      (this->*stage)();
    });
  }

  void capture() {
    const std::stop_token stop = stop_capture_.get_token();
    ReplaySchedule schedule;
    Clock::time_point first_frame_time;
    for (std::int64_t count = 0; !stop.stop_requested(); ++count) {
      std::optional<Frame> frame = next_readable(source_, options_.on_bad_input);
      if (!frame) return;
      if (count == 0) first_frame_time = Clock::now();
      if (options_.pace == Pace::kRecorded) {
        sleep_until(first_frame_time + schedule.advance(frame->time), stop);
      }
      frame->origin = options_.camera_name;
      frame->index = count;
      frame->time = Clock::now().time_since_epoch();
      if (!frames_.push(std::move(*frame))) return;
    }
  }

  void detect() {
    while (const std::optional<Frame> frame = frames_.pop()) {
      if (!reports_.push(timed_search(detector_, *frame))) return;
    }
  }

  FrameSource& source_;
  Detector& detector_;
  const PipelineOptions& options_;
  std::stop_source stop_capture_;
  BoundedQueue<Frame> frames_{kMaxQueuedFrames};
  BoundedQueue<FrameReport> reports_{kMaxQueuedReports};
};

}  // namespace

void run_pipeline(FrameSource& source, Detector& detector, const PipelineOptions& options,
                  const std::stop_token& stop) {
  Pipeline(source, detector, options).run(stop);
}

}  // namespace tagd
