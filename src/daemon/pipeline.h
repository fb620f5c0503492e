#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stop_token>
#include <string>

#include "capture/frame_source.h"
#include "publish/frame_report.h"
#include "tagd/detector.h"

namespace tagd {

/// How many may wait for the detector, and for the outputs.
inline constexpr std::size_t kMaxQueuedFrames = 2;
inline constexpr std::size_t kMaxQueuedReports = 16;

enum class Pace : std::uint8_t {
  kRecorded,  ///< No frame enters before its time.
  kFast,      ///< As fast as the slowest stage.
};

struct PipelineOptions {
  std::string camera_name;
  Pace pace = Pace::kRecorded;
  /// Called for each frame in order, on the thread that runs the pipeline.
  std::function<void(const FrameReport&)> publish;
  /// Called on the capture thread for what the source could not read. The pipeline goes on.
  std::function<void(const InputError&)> on_bad_input;
};

/// Captures, detects and publishes, each on a thread of its own, until the source ends or a stop is
/// requested. A slow stage holds back those before it, so every captured frame is published.
/// Frames are numbered from 0, and stamped with the monotonic clock as they enter.
/// If a stage throws, all stages end and the exception is thrown from here.
void run_pipeline(FrameSource& source, Detector& detector, const PipelineOptions& options,
                  const std::stop_token& stop);

}  // namespace tagd
