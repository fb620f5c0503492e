#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <variant>
#include <vector>

#include "base/guarded.h"
#include "pipeline/frame.h"
#include "pipeline/robot/mount_history.h"
#include "pipeline/robot/robot_state.h"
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

/// Where a camera is on the robot at that time.
struct MountSample {
  std::chrono::nanoseconds time;
  std::string camera;
  std::optional<Pose> pose;  ///< Nothing if the robot no longer sends it.
};

/// It takes the place of the settings' layout.
struct LayoutSent {
  std::chrono::nanoseconds time;
  std::shared_ptr<const Layout> layout;  ///< Null if the robot no longer sends one.
};

/// What a link knows of its robot at present.
struct RobotContact {
  RobotState state;                     ///< Without a time.
  std::chrono::nanoseconds clock_lead;  ///< The robot's time less the monotonic one.
  std::chrono::nanoseconds until;       ///< Any change up to then will have been heard of.
};

using RobotInput = std::variant<HeadingSample, ExcludedTags, RecordingAsked, MatchBegan,
                                OdometrySample, MountSample, LayoutSent>;

/// Keeps of the robot's inputs what poses depend on. Any thread may call any member.
class RobotInputLog {
 public:
  /// Hears of each input, on the thread that added it.
  using Listener = std::function<void(const RobotInput&)>;

  explicit RobotInputLog(Listener listener = [](const RobotInput&) {})
      : listener_(std::move(listener)) {}

  /// Throws InputError for an impossible heading, odometry or mount.
  void add(const RobotInput& input);

  /// Says that the heading has not changed since that sample, and will not until that time.
  void hold_heading(const HeadingSample& sample, std::chrono::nanoseconds until) {
    held_heading_.replace({sample, until});
  }

  /// Nothing once the link is lost.
  void set_contact(std::optional<RobotContact> contact) { contact_.replace(std::move(contact)); }

  /// For when there is no link any more that could take them back.
  void forget_mounts_and_layout() { setup_.replace({}); }

  /// With that time on the robot's clock.
  [[nodiscard]] RobotState robot_at(std::chrono::nanoseconds time) const;

  /// Those that were recorded with the frame, or else those at its time. Tags that are excluded
  /// now are excluded in either case.
  [[nodiscard]] PoseInputs inputs_for(const Frame& frame) const;

  [[nodiscard]] std::vector<int> excluded_ids() const { return excluded_ids_.copy(); }

 private:
  struct HeldHeading {
    HeadingSample sample;
    std::chrono::nanoseconds until;
  };

  struct Setup {
    std::map<std::string, MountHistory> mounts;  ///< By camera.
    std::shared_ptr<const Layout> layout;
  };

  [[nodiscard]] PoseInputs inputs_at(std::chrono::nanoseconds time,
                                     const std::string& camera) const;
  [[nodiscard]] std::optional<Heading> heading_at(std::chrono::nanoseconds time) const;

  const Listener listener_;
  HeadingHistory headings_;
  Guarded<HeldHeading> held_heading_;
  Guarded<std::vector<int>> excluded_ids_;
  Guarded<Setup> setup_;
  Guarded<std::optional<RobotContact>> contact_;
};

/// Rising, and each once.
std::vector<int> united(std::vector<int> ids, const std::vector<int>& more);

}  // namespace tagd
