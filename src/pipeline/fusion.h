#pragma once

#include <map>
#include <mutex>

#include "base/settings/setting_values.h"
#include "formats/result/frame_report.h"
#include "pipeline/status/status.h"

namespace tagd {

struct Mount {
  Pose pose;
  std::optional<PoseSigma> sigma = {};
};

/// Where the cameras meet, to give the robot's pose. Any thread may call any member.
class Fusion {
 public:
  /// Starts afresh if the settings of poses have changed.
  void apply(const SettingValues& poses);

  /// Forgets the frames so far.
  void restart();

  /// Adds the robot's pose if the camera has a mount, and returns the frame's turn.
  std::int64_t fuse(FrameReport& report, const std::string& camera,
                    const std::optional<Mount>& mount, const std::optional<Heading>& heading);

  [[nodiscard]] std::vector<TagStatus> tag_statuses() const;

 private:
  void note_residuals(const LayoutPose& pose);

  mutable std::mutex mutex_;  ///< Guards all that follows.
  SettingValues poses_;
  RobotSolver solver_;
  std::int64_t turns_ = 0;
  std::map<std::pair<Family, int>, TagStatus> tags_;
};

}  // namespace tagd
