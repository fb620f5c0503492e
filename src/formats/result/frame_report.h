#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/result/doubt.h"
#include "tagd/detection.h"
#include "tagd/detector.h"
#include "tagd/robot_solver.h"

namespace tagd {

inline const char* backend_name(Backend backend) {
  return backend == Backend::kCuda ? "cuda" : "cpu";
}

/// All that the outputs say about one frame. docs/reference/results.md describes each field.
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
  double decode_ms = 0;    ///< 0 unless the frame was a JPEG.

  // Not in the JSON.
  std::optional<Lens> lens = std::nullopt;  ///< For a frame of this size.
  std::vector<int> unusable_ids = {};  ///< Excluded, or without the pose that they should have.

  std::string_view decoder = {};  ///< Of a JPEG: gpu or libjpeg.
  bool is_mirrored = false;       ///< The corners and the lens are, but the poses are not.

  std::vector<Doubt> doubts = {};  ///< Of the robot's pose, within which the JSON has them.

  /// Null if that detection has none.
  [[nodiscard]] const TagPose* pose_of(std::size_t detection) const {
    return detection < poses.tags.size() && poses.tags[detection] ? &*poses.tags[detection]
                                                                  : nullptr;
  }
};

enum class TagUse : std::uint8_t { kUsed, kDropped };

/// In order, and each once.
std::vector<int> tag_ids(const auto& pose, TagUse use) {
  std::vector<int> ids;
  for (const TagResidual& tag : pose.tags) {
    if (tag.dropped == (use == TagUse::kDropped)) ids.push_back(tag.id);
  }
  std::ranges::sort(ids);
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  return ids;
}

}  // namespace tagd
