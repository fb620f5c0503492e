#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "formats/result/frame_report.h"

namespace tagd {

/// A pose, seen from above.
struct FloorPose {
  double x_m = 0;
  double y_m = 0;
  double yaw_rad = 0;
};

FloorPose floor_pose_of(const Pose& pose);

/// The robot's pose, or without one the camera's. Null if there is neither.
const LayoutPose* main_pose_of(const FrameReport& report);

/// What the plots and the marks need of a result.
struct Glance {
  std::int64_t frame = 0;
  int tag_count = 0;
  double search_ms = 0;  ///< With the decoding.

  // Of the main pose.
  std::optional<FloorPose> pose = {};
  bool is_robots = false;
  bool is_ambiguous = false;
  double error_px = 0;
  std::vector<int> dropped_ids = {};
  std::string_view doubts = {};  ///< Their JSON, to tell when they change.
};

/// Picks that out of what to_json wrote, without parsing the rest: a match has 86,000 results of
/// several kilobytes. Nothing for other text.
std::optional<Glance> glance_at(std::string_view text);

}  // namespace tagd
