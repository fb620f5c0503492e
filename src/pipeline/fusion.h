#pragma once

#include <map>
#include <mutex>
#include <set>

#include "base/settings/setting_values.h"
#include "formats/recording/pose_inputs.h"
#include "pipeline/setup_watch.h"
#include "pipeline/status/tag_book.h"

namespace tagd {

struct Mount {
  Pose pose;
  std::optional<PoseSigma> sigma = {};
  bool moves = false;
};

/// Where the cameras meet, to give the robot's pose and to check each other. Any thread may call
/// any member.
class Fusion {
 public:
  /// Starts afresh if the settings of poses have changed.
  void apply(const SettingValues& poses);

  /// Forgets the frames so far.
  void restart();

  /// Adds the robot's pose if the camera has a mount, and returns the frame's turn. It starts
  /// afresh at a frame that has another layout.
  std::int64_t fuse(FrameReport& report, const std::string& camera,
                    const std::optional<Mount>& mount, const PoseInputs& inputs);

  [[nodiscard]] SetupStatus status() const;

  /// For the log: each doubt and warning that has come up since the last call.
  std::vector<std::string> take_news();

 private:
  void start_afresh();
  void follow_layout(const std::shared_ptr<const Layout>& sent);
  void watch_mount(const std::string& camera, std::int64_t time_ns,
                   const std::optional<SentMount>& sent);
  void tell(const std::string& words);
  void adopt(Verdict verdict);
  void add_robot_pose(FrameReport& report, RobotFrame frame);

  mutable std::mutex mutex_;  ///< Guards all that follows.
  SettingValues poses_;
  std::shared_ptr<const Layout> sent_layout_;
  RobotSolver solver_;
  RobotSolver doubted_solver_;  ///< For the cameras that the others must do without.
  std::int64_t turns_ = 0;
  SetupWatch watch_;
  std::vector<Doubt> doubts_;
  TagBook tags_;
  std::set<std::string> robot_mounted_;
  std::map<std::string, std::int64_t> unknown_mounts_;  ///< By camera: when it last was so.

  std::vector<std::string> news_;
};

}  // namespace tagd
