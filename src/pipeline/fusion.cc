#include "pipeline/fusion.h"

#include "pipeline/settings/pose_table.h"

namespace tagd {
namespace {

/// A tag's figures are means over about this many of the latest poses.
constexpr std::int64_t kResidualMemory = 100;

}  // namespace

void Fusion::apply(const SettingValues& poses) {
  const std::lock_guard lock(mutex_);
  if (!poses.differs(poses_, Restart::kPoses)) return;
  poses_ = poses;
  solver_ = RobotSolver(robot_options(poses_));
  tags_.clear();
}

void Fusion::restart() {
  const std::lock_guard lock(mutex_);
  solver_ = RobotSolver(robot_options(poses_));
}

std::int64_t Fusion::fuse(FrameReport& report, const std::string& camera,
                          const std::optional<Mount>& mount,
                          const std::optional<Heading>& heading) {
  const std::lock_guard lock(mutex_);
  if (mount) {
    report.robot_pose = solver_.solve(
        {camera, mount->pose, report.capture_ns, heading, mount->sigma}, report.poses);
  }
  if (report.poses.camera) {
    note_residuals(report.robot_pose ? *report.robot_pose : *report.poses.camera);
  }
  return turns_++;
}

std::vector<TagStatus> Fusion::tag_statuses() const {
  std::vector<TagStatus> statuses;
  const std::lock_guard lock(mutex_);
  for (const auto& [key, tag] : tags_) statuses.push_back(tag);
  return statuses;
}

void Fusion::note_residuals(const LayoutPose& pose) {
  if (pose.ambiguous || pose.tags.size() < 2) return;  // A tag alone always agrees with itself.
  for (const TagResidual& seen : pose.tags) {
    TagStatus& tag = tags_[{seen.family, seen.id}];
    tag.family = family_name(seen.family);
    tag.id = seen.id;
    const double share = 1.0 / static_cast<double>(std::min(++tag.samples, kResidualMemory));
    tag.residual_m += share * (seen.residual_m - tag.residual_m);
    tag.residual_px += share * (seen.residual_px - tag.residual_px);
    tag.dropped_share += share * ((seen.dropped ? 1 : 0) - tag.dropped_share);
  }
}

}  // namespace tagd
