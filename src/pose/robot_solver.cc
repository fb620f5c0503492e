#include "tagd/robot_solver.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "pose/checks.h"
#include "pose/consensus.h"
#include "pose/motion.h"
#include "pose/trail.h"

namespace tagd {
namespace {

/// A camera's frame is forgotten once another's is this far from it in time.
constexpr double kForgetAfterS = 2;

struct LatestFrame {
  std::shared_ptr<const CameraView> view;
  Rigid robot_from_camera;
  std::int64_t capture_ns = 0;
  PoseSigma mount_sigma = {};
};

std::ptrdiff_t used_count(const std::optional<RobotPose>& pose) {
  return pose ? std::ranges::count(pose->tags, false, &TagResidual::dropped) : 0;
}

std::optional<RobotPose> solve_as_stated(const JointProblem& problem) {
  std::optional<LayoutPose> pose = find_consensus(problem);
  if (!pose) return std::nullopt;
  return RobotPose{std::move(*pose), {}, problem.heading.has_value(), problem.on_floor};
}

/// A gyro may have been zeroed wrongly, and a robot may tip. So a constraint goes, the heading
/// first, if no tag agrees with it, or at least two more agree without it.
std::optional<RobotPose> solve_with_sound_constraints(const JointProblem& problem) {
  std::optional<RobotPose> best = solve_as_stated(problem);
  const auto try_without = [&](bool heading, bool floor) {
    if ((heading && !problem.heading) || (floor && !problem.on_floor)) return;
    const std::ptrdiff_t needed = best ? used_count(best) + 2 : 1;
    if (best && needed > std::ssize(best->tags)) return;
    JointProblem relaxed = problem;
    if (heading) relaxed.heading.reset();
    if (floor) relaxed.on_floor = false;
    std::optional<RobotPose> pose = solve_as_stated(relaxed);
    if (used_count(pose) >= needed) best = std::move(pose);
  };
  try_without(/*heading=*/true, /*floor=*/false);
  try_without(/*heading=*/false, /*floor=*/true);
  try_without(/*heading=*/true, /*floor=*/true);
  return best;
}

}  // namespace

struct RobotSolver::State {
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
  const auto delay_s = [&](const LatestFrame& latest) {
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
