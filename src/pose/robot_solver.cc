#include "tagd/robot_solver.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "pose/checks.h"
#include "pose/consensus.h"
#include "pose/motion.h"
#include "pose/trail.h"

namespace tagd {
namespace {

/// A camera's frame is forgotten once another's is this far from it in time.
constexpr double kForgetAfterS = 2;

std::ptrdiff_t used_count(const std::optional<RobotPose>& pose) {
  return pose ? std::ranges::count(pose->tags, false, &TagResidual::dropped) : 0;
}

std::optional<RobotPose> solve_as_stated(const JointProblem& problem) {
  std::optional<LayoutPose> pose = find_consensus(problem);
  if (!pose) return std::nullopt;
  return RobotPose{std::move(*pose), {}, problem.heading.has_value(), problem.on_floor};
}

/// How often one solve may be linearised, so that it takes about a millisecond at most. The time
/// of each grows with the tags, and with the cameras' unknowns.
int effort_for(const JointProblem& problem) {
  constexpr double kBudgetUs = 550;
  constexpr double kLeastEffort = 12;
  double each_us = 3 + 0.9 * squared(static_cast<double>(problem.views.size()));
  for (const PlacedView& view : problem.views)
    each_us += 0.8 * static_cast<double>(view.view->sightings.size());
  return static_cast<int>(std::max(kLeastEffort, kBudgetUs / each_us));
}

/// A constraint goes if no tag agrees with it, or if at least two more agree without it.
bool is_better_without(const std::optional<RobotPose>& with, std::ptrdiff_t used_without) {
  return used_without >= (with ? used_count(with) + 2 : 1);
}

bool contradicts(const Heading& heading, const RobotPose& pose) {
  constexpr double kMaxSigmas = 5;
  const double error_rad = wrapped(heading.yaw_rad - angles_of(to_rigid(pose.pose).rotation)[2]);
  return !pose.ambiguous && squared(error_rad) > squared(kMaxSigmas) * (pose.covariance[35] +
                                                                        squared(heading.sigma_rad));
}

/// A robot may tip, and a gyro may have been zeroed wrongly. So each constraint must prove itself.
std::optional<RobotPose> solve_with_sound_constraints(JointProblem problem) {
  const std::optional<Heading> heading = std::exchange(problem.heading, std::nullopt);
  const int all = effort_for(problem);
  const int reserve = heading || problem.on_floor ? all / 3 : 0;
  int effort = all - reserve;
  problem.effort = &effort;
  std::optional<RobotPose> by_tags = solve_as_stated(problem);
  effort = std::max(effort, 0) + reserve;

  if (problem.on_floor && (!by_tags || is_better_without(by_tags, std::ssize(by_tags->tags)))) {
    problem.on_floor = false;
    std::optional<RobotPose> tipped = solve_as_stated(problem);
    problem.on_floor = !is_better_without(by_tags, used_count(tipped));
    if (!problem.on_floor) by_tags = std::move(tipped);
  }
  if (!heading || (by_tags && contradicts(*heading, *by_tags))) return by_tags;

  problem.heading = heading;
  std::optional<RobotPose> pose = solve_as_stated(problem);
  if (!pose || is_better_without(pose, used_count(by_tags))) return by_tags;
  if (by_tags) pose->without_heading = static_cast<const PoseEstimate&>(*by_tags);
  return pose;
}

}  // namespace

struct RobotSolver::State {
  struct LatestFrame {
    std::shared_ptr<const CameraView> view;
    Rigid robot_from_camera;
    std::int64_t capture_ns = 0;
    PoseSigma mount_sigma = {};
  };

  RobotOptions options;
  std::map<std::string, LatestFrame> frames = {};
  Trail trail = {};
  PoseStatus status = PoseStatus::kNoTags;
};

RobotSolver::RobotSolver(const RobotOptions& options)
    : state_(std::make_unique<State>(State{options})) {
  check_range("mount_sigma_m", options.mount_sigma_m, 0, 1);
  check_range("mount_sigma_deg", options.mount_sigma_deg, 0, 20);
  check_range("heading_sigma_deg", options.heading_sigma_deg, 0.001, 90);
  check_range("max_frame_gap_ms", options.max_frame_gap_ms, 0, 200);
}

RobotSolver::RobotSolver(RobotSolver&&) noexcept = default;
RobotSolver& RobotSolver::operator=(RobotSolver&&) noexcept = default;
RobotSolver::~RobotSolver() = default;

std::optional<RobotPose> RobotSolver::solve(const RobotFrame& frame, const FramePoses& poses) {
  check_pose("the mount", frame.mount);
  if (frame.mount_sigma) check_sigma("the mount", *frame.mount_sigma);
  State& state = *state_;
  const RobotOptions& options = state.options;
  const auto delay_s = [&](const State::LatestFrame& latest) {
    return seconds_between(frame.capture_ns, latest.capture_ns);
  };
  const PoseSigma usual_sigma = {options.mount_sigma_m, options.mount_sigma_deg};
  state.frames[frame.camera] = {poses.view, to_rigid(frame.mount) * forward_from_optical(),
                                frame.capture_ns, frame.mount_sigma.value_or(usual_sigma)};
  std::erase_if(state.frames, [&](const auto& entry) {
    return !entry.second.view || std::abs(delay_s(entry.second)) > kForgetAfterS;
  });
  if (!poses.view) {
    // A caller may have taken the view from a frame that was solved, to keep it out.
    state.status =
        poses.camera_status == PoseStatus::kSolved ? PoseStatus::kNoTags : poses.camera_status;
    return std::nullopt;
  }

  JointProblem problem = {.views = {},
                          .is_robot = true,
                          .speed = state.trail.speed_at(frame.capture_ns),
                          .on_floor = options.on_floor};
  if (frame.heading) {
    problem.heading = {frame.heading->yaw_rad,
                       std::hypot(frame.heading->sigma_rad, radians(options.heading_sigma_deg))};
  }
  std::vector<std::string> cameras;
  for (const auto& [camera, latest] : state.frames) {
    if (std::abs(delay_s(latest)) * 1000 > options.max_frame_gap_ms) continue;
    problem.views.push_back({latest.view.get(), latest.robot_from_camera, delay_s(latest),
                             step_sigmas(latest.mount_sigma)});
    cameras.push_back(camera);
  }

  std::optional<RobotPose> pose = solve_with_sound_constraints(problem);
  state.status = pose ? PoseStatus::kSolved : PoseStatus::kTagsDisagree;
  if (!pose) return std::nullopt;
  pose->cameras = std::move(cameras);
  state.trail.add(frame.capture_ns, *pose);
  return pose;
}

PoseStatus RobotSolver::status() const { return state_->status; }

}  // namespace tagd
