#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>

#include "base/heartbeat.h"
#include "pipeline/frame.h"
#include "pipeline/settings.h"
#include "pipeline/status/camera_monitor.h"

// The first stage of a pipeline, in its two kinds. Each counts frames in, and keeps the state.

namespace tagd {

struct FeedLinks {
  const CameraSettings& settings;
  CameraMonitor& monitor;
  Heartbeat& heartbeat;
  /// Takes a frame, and the time from which its latency counts.
  std::function<void(Frame, std::chrono::nanoseconds)> deliver;
  std::stop_token stop;
};

/// Streams a camera until the stop, and opens it again whenever it fails, hangs or freezes.
void feed_live(const FeedLinks& links, const CameraOpener& open, FramePool& pool);

/// The file, folder or simulator that the settings name. Throws InputError.
std::unique_ptr<FrameSource> open_replay(const CameraSettings& settings, FramePool& pool);

/// Plays a source to its end or the stop. What it cannot read is logged, and counted as corrupt.
/// Frames are numbered and stamped as they enter, but those of a recording keep what they have.
void feed_replay(const FeedLinks& links, FrameSource& source);

/// On the monotonic clock. A stop request ends the wait.
inline void sleep_until(std::chrono::nanoseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, std::chrono::steady_clock::time_point(time),
                                           [] { return false; });
}

}  // namespace tagd
