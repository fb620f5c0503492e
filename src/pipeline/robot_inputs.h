#pragma once

#include <chrono>
#include <functional>
#include <variant>
#include <vector>

#include "base/guarded.h"
#include "pipeline/frame.h"
#include "tagd/robot_solver.h"

// What a robot says, whichever protocol brings it. The times are on the monotonic clock.

namespace tagd {

struct HeadingSample {
  std::chrono::nanoseconds time;
  double yaw_rad;
};

/// They replace those that the robot named before, and add to those of the settings.
struct ExcludedTags {
  std::chrono::nanoseconds time;
  std::vector<int> ids;
};

struct RecordingAsked {
  std::chrono::nanoseconds time;
  bool is_on;
};

struct MatchBegan {
  std::chrono::nanoseconds time;
};

using RobotInput =
    std::variant<HeadingSample, ExcludedTags, RecordingAsked, MatchBegan, OdometrySample>;

/// Keeps of the robot's inputs what poses depend on. Any thread may call any member.
class RobotInputLog {
 public:
  /// Hears of each input, on the thread that added it.
  using Listener = std::function<void(const RobotInput&)>;

  explicit RobotInputLog(Listener listener = [](const RobotInput&) {})
      : listener_(std::move(listener)) {}

  /// Throws InputError for an impossible heading or odometry.
  void add(const RobotInput& input);

  /// Says that the heading has not changed since that sample, and will not until that time.
  void hold_heading(const HeadingSample& sample, std::chrono::nanoseconds until) {
    held_heading_.replace({sample, until});
  }

  /// Those that were recorded with the frame, or else those at its time. Tags that are excluded
  /// now are excluded in either case.
  [[nodiscard]] PoseInputs inputs_for(const Frame& frame) const;

  [[nodiscard]] std::vector<int> excluded_ids() const { return excluded_ids_.copy(); }

 private:
  struct HeldHeading {
    HeadingSample sample;
    std::chrono::nanoseconds until;
  };

  [[nodiscard]] std::optional<Heading> heading_at(std::chrono::nanoseconds time) const;

  const Listener listener_;
  HeadingHistory headings_;
  Guarded<HeldHeading> held_heading_;
  Guarded<std::vector<int>> excluded_ids_;
};

/// Rising, and each once.
std::vector<int> united(std::vector<int> ids, const std::vector<int>& more);

}  // namespace tagd
