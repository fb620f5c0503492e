#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "tagd/pose_solver.h"

namespace tagd {

/// Which way the robot faces in the layout: anticlockwise from x, seen from above.
struct Heading {
  double yaw_rad = 0;
  double sigma_rad = 0;  ///< What not having a sample at this very time adds to the gyro's error.

  bool operator==(const Heading&) const = default;
};

/// The latest samples of a gyro. Any thread may use it at any time.
class TAGD_API HeadingHistory {
 public:
  static constexpr std::size_t kMaxSamples = 1024;
  static constexpr std::int64_t kStaleAfterNs = 100'000'000;

  /// The time is on the clock of the frames, and samples may come in any order. Throws InputError
  /// unless the time is 0 or more and the yaw is finite.
  void add(std::int64_t time_ns, double yaw_rad);

  /// Interpolated, or carried on at the latest rate. Nothing if the sample before is stale.
  [[nodiscard]] std::optional<Heading> at(std::int64_t time_ns) const;

 private:
  struct Sample {
    std::int64_t time_ns;
    double yaw_rad;
  };

  mutable std::mutex mutex_;
  std::deque<Sample> samples_;  ///< In the order of arrival.
};

struct RobotOptions {
  bool on_floor = false;  ///< The robot's origin stays level at z = 0, to 1 cm and 1 degree.
  double mount_sigma_m = 0.005;
  double mount_sigma_deg = 0.5;
  double heading_sigma_deg = 0.5;
  /// Other cameras' frames take part if they were captured this near in time.
  double max_frame_gap_ms = 50;

  bool operator==(const RobotOptions&) const = default;
};

struct RobotFrame {
  std::string camera;  ///< A name that no other camera has.
  Pose mount;          ///< The camera in the robot, both with x forward, y left and z up.
  std::int64_t capture_ns = 0;
  std::optional<Heading> heading = std::nullopt;        ///< At that time.
  std::optional<PoseSigma> mount_sigma = std::nullopt;  ///< By default, that of the options.
};

struct RobotPose : LayoutPose {
  std::vector<std::string> cameras;  ///< Those whose frames took part.
  /// A constraint that the tags contradict is left out.
  bool heading_used = false;
  bool floor_used = false;
  /// If the heading was used: what the tags say alone, by which a robot can correct its gyro.
  std::optional<PoseEstimate> without_heading = std::nullopt;

  bool operator==(const RobotPose&) const = default;
};

/// Fuses the cameras of a robot. One thread at a time may use a solver.
class TAGD_API RobotSolver {
 public:
  /// Throws InputError for an impossible value.
  explicit RobotSolver(const RobotOptions& options = {});
  RobotSolver(RobotSolver&& other) noexcept;
  RobotSolver& operator=(RobotSolver&& other) noexcept;
  ~RobotSolver();

  /// The pose at this frame's capture time, from it and the latest frame of each other camera.
  /// Nothing if this frame has no tag of the layout. Throws InputError for an impossible mount.
  std::optional<RobotPose> solve(const RobotFrame& frame, const FramePoses& poses);

  /// Why the latest solve gave nothing, or kSolved. Before the first, it is kNoTags.
  [[nodiscard]] PoseStatus status() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagd
