#include "pipeline/fusion.h"

#include <cmath>
#include <functional>

#include "pipeline/settings/pose_table.h"
#include "pose/motion.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxNews = 64;

std::string unknown_mount_warning(const std::string& camera) {
  return camera +
         ": its mount moves, but the robot's samples of it are missing or late, so it has no part "
         "in the robot's pose; send the mount in every loop, with keepDuplicates, and flush";
}

}  // namespace

void Fusion::apply(const SettingValues& poses) {
  const std::lock_guard lock(mutex_);
  if (!poses.differs(poses_, Restart::kPoses)) return;
  poses_ = poses;
  tags_ = TagBook(sent_layout_ ? *sent_layout_ : poses_[kPoses.layout]);
  start_afresh();
}

void Fusion::restart() {
  const std::lock_guard lock(mutex_);
  start_afresh();
}

void Fusion::start_afresh() {
  solver_ = RobotSolver(robot_options(poses_));
  doubted_solver_ = RobotSolver(robot_options(poses_));
  watch_.restart(robot_options(poses_), uncertainty_of(poses_));
  doubts_.clear();
}

std::int64_t Fusion::fuse(FrameReport& report, const std::string& camera,
                          const std::optional<Mount>& mount, const PoseInputs& inputs) {
  const std::lock_guard lock(mutex_);
  follow_layout(inputs.layout);
  watch_mount(camera, report.capture_ns, inputs.mount);
  // The check fits one mount to each camera, so of one that moves it sees only the lens and tags.
  const auto fixed_mount = mount && !mount->moves ? std::optional(mount->pose) : std::nullopt;
  if (auto verdict = watch_.add(report, camera, fixed_mount, inputs.heading))
    adopt(*std::move(verdict));
  if (mount)
    add_robot_pose(report, {camera, mount->pose, report.capture_ns, inputs.heading, mount->sigma});
  tags_.add(report);
  return turns_++;
}

/// In a replay, each camera brings its own copy.
void Fusion::follow_layout(const std::shared_ptr<const Layout>& sent) {
  const auto before = std::exchange(sent_layout_, sent);
  if (sent == before || (sent && before && *sent == *before)) return;
  tags_ = TagBook(sent ? *sent : poses_[kPoses.layout]);
  start_afresh();
}

/// The warning outlasts its cause, so that a mount that is late now and then gives just one.
void Fusion::watch_mount(const std::string& camera, std::int64_t time_ns,
                         const std::optional<SentMount>& sent) {
  constexpr double kWarningS = 3;
  if (sent) {
    robot_mounted_.insert(camera);
  } else {
    robot_mounted_.erase(camera);
  }
  if (sent && !sent->pose && unknown_mounts_.insert_or_assign(camera, time_ns).second)
    tell(unknown_mount_warning(camera));
  std::erase_if(unknown_mounts_, [&](const auto& entry) {
    return std::abs(seconds_between(entry.second, time_ns)) > kWarningS;
  });
}

void Fusion::tell(const std::string& words) {
  if (news_.size() < kMaxNews) news_.push_back(words);
}

void Fusion::adopt(Verdict verdict) {
  for (const Doubt& old : doubts_) {
    if (std::ranges::any_of(verdict.doubts, std::bind_front(&Doubt::is_like, old))) continue;
    tell("the " + std::string(cause_name(old.cause)) + " doubt" +
         (old.camera.empty() ? "" : " about " + old.camera) + " no longer stands");
  }
  for (const Doubt& doubt : verdict.doubts) {
    const auto old = std::ranges::find_if(doubts_, std::bind_front(&Doubt::is_like, doubt));
    const bool is_new = old == doubts_.end();
    // The other sentences change too, but only in their numbers.
    if (is_new || (doubt.cause == DoubtCause::kSwapped && old->message != doubt.message))
      tell(doubt.message);
    if (is_new && !doubt.camera.empty())
      std::ignore = solver_.solve({doubt.camera, {}}, {});  // Forgets its frame.
  }
  doubts_ = std::move(verdict.doubts);
  tags_.set_moved(verdict.moved_tags);
}

void Fusion::add_robot_pose(FrameReport& report, RobotFrame frame) {
  bool is_doubted = false;
  bool is_all_doubted = false;
  for (const Doubt& doubt : doubts_) {
    if (doubt.cause == DoubtCause::kHeading) frame.heading.reset();
    is_all_doubted |= doubt.cause == DoubtCause::kTagSize || doubt.cause == DoubtCause::kLayout;
    is_doubted |= !doubt.camera.empty() && doubt.camera == frame.camera;
  }
  report.robot_pose = (is_doubted ? doubted_solver_ : solver_).solve(frame, report.poses);
  if (!report.robot_pose) return;
  report.doubts = doubts_;
  if (!is_doubted && !is_all_doubted) return;
  report.robot_pose->ambiguous = true;
  if (report.robot_pose->without_heading) report.robot_pose->without_heading->ambiguous = true;
}

SetupStatus Fusion::status() const {
  const std::lock_guard lock(mutex_);
  SetupStatus status = {doubts_,
                        tags_.warnings(),
                        tags_.statuses(),
                        sent_layout_,
                        {robot_mounted_.begin(), robot_mounted_.end()}};
  for (const auto& [camera, time_ns] : unknown_mounts_)
    status.warnings.push_back(unknown_mount_warning(camera));
  return status;
}

std::vector<std::string> Fusion::take_news() {
  const std::lock_guard lock(mutex_);
  std::ranges::move(tags_.take_news(), std::back_inserter(news_));
  return std::exchange(news_, {});
}

}  // namespace tagd
