#pragma once

#include <deque>
#include <limits>

#include "base/document/json_writer.h"
#include "service/review/glance.h"

namespace tagd {

/// A span of the timeline, in as many columns as a plot has.
struct Span {
  static constexpr int kMaxColumns = 2000;

  std::int64_t from_us = 0;
  std::int64_t to_us = 1;
  int columns = 1;

  /// Nothing outside it.
  [[nodiscard]] std::optional<int> column_of(std::int64_t position_us) const;
};

/// What the plots and the path show of a frame. A figure that it lacks is NaN.
struct PlotSample {
  static constexpr float kNone = std::numeric_limits<float>::quiet_NaN();

  std::int64_t position_us = 0;
  float x_m = kNone;
  float y_m = kNone;
  float yaw_rad = kNone;
  float error_px = kNone;
  float latency_ms = kNone;
  std::uint8_t tag_count = 0;
  bool is_robots = false;  ///< Otherwise the pose is the camera's.
  std::uint8_t camera = 0;
  std::uint8_t ordinal = 0;  ///< Counts the camera's frames, round and round.

  void set_pose(const FloorPose& pose);
};

/// The samples of a recording, in about the order of their positions.
class Series {
 public:
  /// They take 32 MiB, and are 36 minutes of four cameras at 120 frames a second. Beyond that,
  /// every second one goes.
  static constexpr std::size_t kMaxSamples = 1 << 20;

  /// Further cameras are left out.
  static constexpr std::size_t kMaxCameras = 64;

  void add(const std::string& camera, PlotSample sample);

  /// Drops the samples at the start, up to that position.
  void drop_until(std::int64_t position_us);

  [[nodiscard]] const std::vector<std::string>& cameras() const { return cameras_; }

  /// The one with a pose that is nearest to that position, if any is within `reach_us`.
  [[nodiscard]] const PlotSample* pose_near(std::int64_t position_us, std::int64_t reach_us) const;

  /// A list with, for each camera, the least and the most of each figure in each column.
  void write_plots(JsonWriter& json, const Span& span) const;

  /// A list of lines, each a list of [position, x, y] with one point for each column. It is the
  /// robot's path, or without any robot pose each camera's. A gap of `break_us` ends a line.
  void write_paths(JsonWriter& json, const Span& span, std::int64_t break_us) const;

 private:
  std::deque<PlotSample> samples_;
  std::vector<std::string> cameras_;
  std::vector<std::uint8_t> ordinals_;  ///< By camera.
  int stride_ = 1;
  bool has_robot_pose_ = false;
};

}  // namespace tagd
