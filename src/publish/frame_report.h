#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tagd/detection.h"
#include "tagd/detector.h"
#include "tagd/robot_solver.h"

namespace tagd {

/// All that the outputs say about one frame. docs/results.md describes each field.
struct FrameReport {
  std::string source;
  std::int64_t frame = 0;
  std::int64_t capture_ns = 0;
  int width = 0;
  int height = 0;
  Backend backend = Backend::kCpu;
  double detect_ms = 0;
  DetectionResult result;
  FramePoses poses = {};  ///< Empty without a calibration.
  std::optional<RobotPose> robot_pose = std::nullopt;
  std::string topic = {};  ///< Empty unless the frame is from a recording.
  double decode_ms = 0;    ///< 0 unless a camera sent a JPEG.
};

}  // namespace tagd
