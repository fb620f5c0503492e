#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "formats/pixels.h"
#include "pipeline/frame_processor.h"
#include "pipeline/replay.h"
#include "pipeline/settings.h"
#include "pipeline/status/status.h"

namespace tagd {

/// Where the cameras meet: it gives each report its poses, the robot's among them. Any thread may
/// call any member.
class PoseHub {
 public:
  /// Takes settings that have been checked. If those of poses change, it starts afresh.
  void apply(const Settings& settings);

  /// Whatever receives a gyro's samples adds them here.
  HeadingHistory& headings() { return headings_; }

  /// Leaves these out from the next frame on, as well as those that the settings exclude.
  void exclude_tags(std::vector<int> ids);

  /// Returns the frame's PoseInputs as JSON, or nothing if they play no part. One thread at a time
  /// may bring the frames of a camera, which are of a size that its calibration suits. A
  /// recorded frame waits for its turn, or for the stop.
  std::string add_poses(const CameraSettings& camera, const Frame& frame, FrameReport& report,
                        const std::stop_token& stop);

  /// A camera that may be replaying a recording is known there by the address of its settings.
  ReplayOrder& replay_order() { return replay_order_; }

  void add_to(ServiceStatus& status) const;

 private:
  [[nodiscard]] std::vector<int> excluded_ids() const;
  void note_residuals(const LayoutPose& pose);

  HeadingHistory headings_;
  ReplayOrder replay_order_;

  mutable std::mutex mutex_;  ///< For all that follows, but not for what the posers point to.
  PoseSettings settings_;
  std::map<std::string, std::shared_ptr<CameraPoser>> posers_;
  std::vector<int> excluded_while_running_;
  RobotSolver robot_;
  std::int64_t turns_ = 0;
  std::map<std::pair<Family, int>, TagStatus> tags_;
};

}  // namespace tagd
