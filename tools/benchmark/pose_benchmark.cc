// The time to solve poses, beside OpenCV's, on the same noisy corners. Each row also gives the
// median error of what it solved.

#include <benchmark/benchmark.h>

#include <opencv2/calib3d.hpp>

#include <algorithm>
#include <chrono>

#include "draw/projection.h"
#include "tagd/robot_solver.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

constexpr std::size_t kProblems = 256;
constexpr double kNoisePx = 0.03;

struct Problem {
  Pose truth;
  std::vector<Detection> tags;
  std::vector<cv::Point3d> points = {};
  std::vector<cv::Point2d> pixels = {};
};

Problem noisy_problem(const Pose& truth, std::vector<Detection> tags, Random& random) {
  Problem problem = {truth, std::move(tags)};
  for (Detection& tag : problem.tags) {
    add_noise(tag, kNoisePx, random);
    for (const Point corner : tag.corners) problem.pixels.emplace_back(corner.x, corner.y);
  }
  return problem;
}

std::vector<Problem> tag_problems() {
  constexpr double kHalf = kTagSizeM / 2;
  Random random(1);
  std::vector<Problem> problems;
  while (problems.size() < kProblems) {
    const Pose truth = random_tag_pose(1, 6, 60, random);
    problems.push_back(noisy_problem(truth, {see_tag(wide_lens(), truth).value()}, random));
    problems.back().points = {
        {-kHalf, kHalf, 0}, {kHalf, kHalf, 0}, {kHalf, -kHalf, 0}, {-kHalf, -kHalf, 0}};
  }
  return problems;
}

/// Each has eight tags in view.
std::vector<Problem> camera_problems() {
  constexpr double kHalf = kTagSizeM / 2;
  const Layout layout = room_layout();
  Random random(2);
  std::vector<Problem> problems;
  while (problems.size() < kProblems) {
    const Pose truth = disturbed(pose_from_angles({-3.5, -2.5, 0.6}, 0, -5, 39), 0.2, 2, random);
    Problem problem = noisy_problem(truth, see_layout(wide_lens(), layout, truth), random);
    if (problem.tags.size() != 8) continue;
    for (const Detection& tag : problem.tags) {
      for (const Vector3& corner : std::array<Vector3, 4>{
               {{0, -kHalf, -kHalf}, {0, kHalf, -kHalf}, {0, kHalf, kHalf}, {0, -kHalf, kHalf}}}) {
        const auto [x, y, z] = RigidTransform::of(layout.tags[tag.id].pose) * corner;
        problem.points.emplace_back(x, y, z);
      }
    }
    problems.push_back(problem);
  }
  return problems;
}

/// `solve` gives the position that a problem asks for.
template <typename Solve>
void measure(benchmark::State& state, const std::vector<Problem>& problems, Solve solve) {
  std::vector<Pose> found(kProblems);
  std::size_t next = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    found[next].translation_m = solve(problems[next]);
    next = (next + 1) % kProblems;
  }
  std::vector<double> errors_m;
  for (std::size_t i = 0; i < kProblems; ++i)
    errors_m.push_back(distance_m(found[i], problems[i].truth));
  std::ranges::sort(errors_m);
  state.counters["median_error_mm"] = 1000 * errors_m[kProblems / 2];
}

void tagd_tag(benchmark::State& state) {
  PoseSolver solver({wide_lens(), {{kTagSizeM}}});
  measure(state, tag_problems(), [&](const Problem& problem) {
    return solver.solve(problem.tags, 1280, 800).tags[0]->pose.translation_m;
  });
}

/// This takes in each tag's own pose.
void tagd_camera(benchmark::State& state, Uncertainty uncertainty) {
  PoseSolver solver({wide_lens(), {}, room_layout(), uncertainty});
  measure(state, camera_problems(), [&](const Problem& problem) {
    return solver.solve(problem.tags, 1280, 800).camera->pose.translation_m;
  });
}

/// What a robot adds to each frame, if it has four cameras that see eight tags each.
void tagd_robot(benchmark::State& state) {
  const Problem problem = camera_problems()[0];
  const FramePoses poses =
      PoseSolver({wide_lens(), {}, room_layout()}).solve(problem.tags, 1280, 800);
  RobotSolver solver;
  std::int64_t shot = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    ++shot;
    benchmark::DoNotOptimize(solver.solve({std::to_string(shot % 4), {}, shot * 2'000'000}, poses));
  }
}

/// The same with a floor and a heading, if no tag is where the layout says. Its counter is the time
/// of one solve, for the slowest of many such layouts.
void tagd_robot_with_wrong_tags(benchmark::State& state) {
  Random random(1);
  double worst_us = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    Layout layout = room_layout();
    for (LayoutTag& tag : layout.tags)
      tag.pose = disturbed(tag.pose, 0.01 * static_cast<double>(state.range(0)), 3, random);
    PoseSolver camera({wide_lens(), {}, layout});
    std::vector<FramePoses> poses;
    for (std::size_t i = 0; i < 4; ++i)
      poses.push_back(camera.solve(camera_problems()[0].tags, 1280, 800));
    RobotSolver solver({.on_floor = true});
    std::vector<double> times_us;
    for (std::int64_t shot = 0; shot < 12; ++shot) {
      const auto start = std::chrono::steady_clock::now();
      benchmark::DoNotOptimize(
          solver.solve({std::to_string(shot % state.range(1)), {}, shot * 2'000'000, Heading{}},
                       poses[shot % 4]));
      times_us.push_back(
          std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
              .count());
    }
    std::ranges::sort(times_us);
    worst_us = std::max(worst_us, times_us[times_us.size() / 2]);
  }
  state.counters["worst_us"] = worst_us;
}

void opencv(benchmark::State& state, cv::SolvePnPMethod method, bool refines) {
  const Lens lens = wide_lens();
  const cv::Matx33d matrix(lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1);
  const cv::Vec<double, 5> k(lens.coefficients.data());
  const bool is_tag = method == cv::SOLVEPNP_IPPE_SQUARE;
  measure(state, is_tag ? tag_problems() : camera_problems(), [&](const Problem& problem) {
    cv::Vec3d turn;
    cv::Vec3d shift;
    cv::solvePnP(problem.points, problem.pixels, matrix, k, turn, shift, false, method);
    if (refines) cv::solvePnPRefineLM(problem.points, problem.pixels, matrix, k, turn, shift);
    if (!is_tag) {
      cv::Matx33d rotation;
      cv::Rodrigues(turn, rotation);
      shift = -(rotation.t() * shift);
    }
    return Vector3{shift[0], shift[1], shift[2]};
  });
}

BENCHMARK(tagd_tag);
BENCHMARK_CAPTURE(opencv, tag_ippe, cv::SOLVEPNP_IPPE_SQUARE, false);
BENCHMARK_CAPTURE(opencv, tag_ippe_refined, cv::SOLVEPNP_IPPE_SQUARE, true);
BENCHMARK_CAPTURE(tagd_camera, default_sigmas, Uncertainty{});
BENCHMARK_CAPTURE(tagd_camera, zero_sigmas, Uncertainty{0, 0, 0, 0});
BENCHMARK_CAPTURE(opencv, camera_sqpnp, cv::SOLVEPNP_SQPNP, false);
BENCHMARK_CAPTURE(opencv, camera_sqpnp_refined, cv::SOLVEPNP_SQPNP, true);
BENCHMARK(tagd_robot);
BENCHMARK(tagd_robot_with_wrong_tags)
    ->ArgNames({"off_cm", "cameras"})
    ->ArgsProduct({{0, 10, 30, 300}, {1, 4}});

}  // namespace
}  // namespace tagd
