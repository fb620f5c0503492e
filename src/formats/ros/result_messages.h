#pragma once

#include <span>
#include <vector>

#include "formats/ros/cdr.h"
#include "tagd/detection.h"

// What tagd only publishes, and never records.

namespace tagd {

inline constexpr std::string_view kDetectionsType = "apriltag_msgs/msg/AprilTagDetectionArray";
inline constexpr std::string_view kPoseType = "geometry_msgs/msg/PoseWithCovarianceStamped";
inline constexpr std::string_view kDiagnosticsType = "diagnostic_msgs/msg/DiagnosticArray";

/// With libapriltag's pixels, whose centres are at halves, and its homography.
std::string detections_message(const RosHeader& header, std::span<const Detection> tags);

std::string pose_message(const RosHeader& header, const PoseEstimate& estimate);

struct Diagnosis {
  enum class Level : std::uint8_t { kOk, kWarn, kError };

  Level level;
  std::string name;
  std::string message;
  std::string hardware;
  std::vector<std::pair<std::string, std::string>> values = {};
};

std::string diagnostics_message(std::chrono::nanoseconds stamp, std::span<const Diagnosis> parts);

}  // namespace tagd
