#include "pipeline/fusion.h"

#include <functional>

#include "pipeline/settings/pose_table.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxNews = 64;

}  // namespace

void Fusion::apply(const SettingValues& poses) {
  const std::lock_guard lock(mutex_);
  if (!poses.differs(poses_, Restart::kPoses)) return;
  poses_ = poses;
  tags_ = TagBook(poses_[kPoses.layout]);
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
                          const std::optional<Mount>& mount,
                          const std::optional<Heading>& heading) {
  const std::lock_guard lock(mutex_);
  if (auto verdict =
          watch_.add(report, camera, mount ? std::optional(mount->pose) : std::nullopt, heading))
    adopt(*std::move(verdict));
  if (mount)
    add_robot_pose(report, {camera, mount->pose, report.capture_ns, heading, mount->sigma});
  tags_.add(report);
  return turns_++;
}

void Fusion::adopt(Verdict verdict) {
  const auto tell = [&](const std::string& words) {
    if (news_.size() < kMaxNews) news_.push_back(words);
  };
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
  return {doubts_, tags_.warnings(), tags_.statuses()};
}

std::vector<std::string> Fusion::take_news() {
  const std::lock_guard lock(mutex_);
  std::ranges::move(tags_.take_news(), std::back_inserter(news_));
  return std::exchange(news_, {});
}

}  // namespace tagd
