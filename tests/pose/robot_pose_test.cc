#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <numbers>

#include "draw/sim_world.h"
#include "tagd/detector.h"
#include "tagd/robot_solver.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

using testing::ElementsAre;

constexpr double kRadPerDeg = std::numbers::pi / 180;
constexpr std::int64_t kMs = 1'000'000;

Pose corner_mount(int camera) {
  return pose_from_angles({}, 0, 0, 45 + 90 * camera)
      .compose(pose_from_angles({0.35, 0, 0.6}, 0, -8, 0));
}

/// At 4 m/s around a circle of 1.33 m, and so turning at 3 rad/s.
Pose circling(double time_s) {
  return pose_from_angles({}, 0, 0, 3 * time_s / kRadPerDeg).compose({{0, -4.0 / 3, 0}});
}

/// At 4 m/s through the origin, spinning at 3 rad/s.
Pose spinning(double time_s) {
  return pose_from_angles({4 * time_s - 1, 0.2, 0}, 0, 0, -3 * time_s / kRadPerDeg);
}

double percentile_95(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() * 95 / 100);
}

struct Drive {
  double error_m;  ///< At the 95th percentile, as is the angle.
  double error_deg;
  std::map<int, double> dropped_share;  ///< Of each tag's sightings, if it was ever dropped.
};

using See = std::function<std::vector<Detection>(const Pose& robot, const Pose& mount)>;

/// Four cameras at 50 frames a second, the last 8 ms after the first. Every pose counts.
Drive drive(Pose (*path)(double), int frames, const PoseOptions& options, const See& see) {
  PoseSolver camera_solver(options);
  RobotSolver solver;
  std::vector<double> errors_m;
  std::vector<double> errors_deg;
  std::map<int, int> seen;
  std::map<int, double> dropped;
  for (int shot = 0; shot < 4 * frames; ++shot) {
    const int camera = shot % 4;
    const std::int64_t time_ns = shot / 4 * 20 * kMs + std::array{0, 2, 5, 8}[camera] * kMs;
    const Pose truth = path(static_cast<double>(time_ns) * 1e-9);
    const FramePoses poses = camera_solver.solve(see(truth, corner_mount(camera)), 1280, 800);
    const auto robot = solver.solve({std::to_string(camera), corner_mount(camera), time_ns}, poses);
    EXPECT_EQ(robot.has_value(), poses.camera.has_value());
    if (!robot) continue;
    errors_m.push_back(distance_m(robot->pose, truth));
    errors_deg.push_back(angle_deg(robot->pose, truth));
    for (const TagResidual& tag : robot->tags) {
      ++seen[tag.id];
      if (tag.dropped) ++dropped[tag.id];
    }
  }
  for (auto& [id, share] : dropped) share /= seen[id];
  const Drive result = {percentile_95(errors_m), percentile_95(errors_deg), dropped};
  std::cout << errors_m.size() << " poses, 95% within " << result.error_m << " m and "
            << result.error_deg << " degrees; dropped " << testing::PrintToString(dropped) << '\n';
  return result;
}

void expect_good_despite_moved_tag(const Drive& result, int id) {
  EXPECT_LT(result.error_m, 0.02);
  EXPECT_LT(result.error_deg, 0.3);
  EXPECT_THAT(result.dropped_share, ElementsAre(testing::Pair(id, testing::Gt(0.95))));
}

TEST(RobotPose, FollowsAFastRobotAndNamesAMovedTag) {
  Random random(5);
  for (int axis = 0; axis < 3; ++axis) {
    Layout built = room_layout();
    built.tags[5].pose.translation_m[axis] += 0.2;
    const See see = [&](const Pose& robot, const Pose& mount) {
      std::vector<Detection> tags = see_layout(wide_lens(), built, robot.compose(mount));
      for (Detection& tag : tags) add_noise(tag, 0.05, random);
      return tags;
    };
    expect_good_despite_moved_tag(drive(circling, 105, {wide_lens(), {}, room_layout()}, see), 5);
  }
}

TEST(RobotPose, DoesSoFromRenderedFrames) {
  const std::array families = {Family::kTag36h11};
  const SimWorld world(families);
  Layout mapped = world.layout();
  mapped.tags[3].pose.translation_m[2] += 0.2;
  Detector detector({.backend = Backend::kCpu});
  std::uint64_t seed = 0;
  const See see = [&](const Pose& robot, const Pose& mount) {
    const GrayImage image = render(world.scene_from(robot, mount, ++seed)).image;
    return detector.detect(view_of(image)).detections;
  };
  expect_good_despite_moved_tag(drive(spinning, 15, {SimWorld::lens(), {}, mapped}, see), 3);
}

class Robot : public testing::Test {
 protected:
  FramePoses see(int camera, const Pose& mount, std::size_t max_tags = 16) {
    std::vector<Detection> tags = see_layout(wide_lens(), room_layout(), truth_.compose(mount));
    tags.resize(std::min(tags.size(), max_tags));
    for (Detection& tag : tags) add_noise(tag, 0.05, random_);
    frame_ = {std::to_string(camera), corner_mount(camera), 0, frame_.heading};
    return camera_solver_.solve(tags, 1280, 800);
  }

  RobotPose solve(int camera, std::int64_t time_ns = 0, std::size_t max_tags = 16) {
    const FramePoses poses = see(camera, corner_mount(camera), max_tags);
    frame_.capture_ns = time_ns;
    return solver_.solve(frame_, poses).value();
  }

  Random random_{6};
  Pose truth_ = pose_from_angles({-1.5, -0.5, 0}, 0, 0, -20);
  RobotFrame frame_;
  PoseSolver camera_solver_{{wide_lens(), {}, room_layout()}};
  RobotSolver solver_;
};

TEST_F(Robot, DoesNotWaitForADeadCameraOrUseItsOldFrame) {
  EXPECT_THAT(solve(0, 0).cameras, ElementsAre("0"));
  EXPECT_THAT(solve(1, 10 * kMs).cameras, ElementsAre("0", "1"));
  EXPECT_THAT(solve(2, 5 * kMs).cameras, ElementsAre("0", "1", "2"));
  EXPECT_THAT(solve(1, 58 * kMs).cameras, ElementsAre("1"));
  EXPECT_FALSE(solver_.solve({"1", corner_mount(1), 60 * kMs}, {}));
  EXPECT_THAT(solve(0, 61 * kMs).cameras, ElementsAre("0"));
}

TEST_F(Robot, CovarianceIsHonestAboutMounts) {
  constexpr double kTrials = 300;
  camera_solver_ = PoseSolver({wide_lens(), {}, room_layout(), {0, 0, 0, 0}});
  const RobotOptions options;
  int inside = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::optional<RobotPose> pose;
    for (int camera = 0; camera < 3; ++camera) {
      const FramePoses poses = see(camera, disturbed(corner_mount(camera), options.mount_sigma_m,
                                                     options.mount_sigma_deg, random_));
      pose = solver_.solve(frame_, poses);
    }
    inside += chi_squared(pose.value(), truth_) < kChiSquared6At95;
  }
  EXPECT_NEAR(inside / kTrials, 0.95, 0.04);
}

TEST_F(Robot, ATagsOrAMountsOwnSigmaTakesThePlaceOfTheUsual) {
  const auto variance_m2 = [&](const Layout& layout, std::optional<PoseSigma> mount_sigma = {}) {
    camera_solver_ = PoseSolver({wide_lens(), {}, layout, {.lens_sigma_percent = 0}});
    solver_ = RobotSolver();
    const FramePoses poses = see(0, corner_mount(0));
    frame_.mount_sigma = mount_sigma;
    return solver_.solve(frame_, poses).value().covariance[0];
  };
  Layout layout = room_layout();
  const double usual_m2 = variance_m2(layout);
  for (LayoutTag& tag : layout.tags) tag.sigma = {0.001, 0.05};
  EXPECT_EQ(parse_layout(to_json(layout)).tags.back().sigma, layout.tags.back().sigma);
  const double with_tags_m2 = variance_m2(layout);
  EXPECT_LT(with_tags_m2, usual_m2 / 2);
  EXPECT_NEAR(variance_m2(layout, PoseSigma{0.1, 0.5}), with_tags_m2 + 0.01, 0.001);
}

TEST_F(Robot, TheFloorAndAHeadingSettleOneFarTag) {
  const RobotOptions on_floor = {.on_floor = true};
  int ambiguous_alone = 0;
  for (int trial = 0; trial < 50; ++trial) {
    solver_ = RobotSolver();
    frame_.heading.reset();
    ambiguous_alone += solve(0, 0, 1).ambiguous;
    solver_ = RobotSolver(on_floor);
    frame_.heading = {340 * kRadPerDeg, 0};
    const RobotPose pose = solve(0, 0, 1);
    EXPECT_TRUE(pose.heading_used && pose.floor_used && !pose.ambiguous);
    EXPECT_LT(distance_m(pose.pose, truth_), 0.06);
  }
  EXPECT_GT(ambiguous_alone, 25);
}

TEST_F(Robot, AConstraintThatTheTagsContradictIsLeftOut) {
  solver_ = RobotSolver({.on_floor = true});
  for (const double wrong_deg : {15, 90, 180}) {
    frame_.heading = {(wrong_deg - 20) * kRadPerDeg, 0};
    const RobotPose pose = solve(0);
    EXPECT_TRUE(!pose.heading_used && pose.floor_used) << wrong_deg;
    EXPECT_LT(distance_m(pose.pose, truth_), 0.05);
  }
  frame_.heading = {-20 * kRadPerDeg, 0};
  truth_ = pose_from_angles({-1.5, -0.5, 0.4}, 12, 0, -20);
  const RobotPose tipped = solve(0);
  EXPECT_TRUE(tipped.heading_used && !tipped.floor_used);
  EXPECT_LT(distance_m(tipped.pose, truth_), 0.05);
}

TEST(HeadingHistory, InterpolatesTheShortWayRoundAndGoesStale) {
  HeadingHistory history;
  EXPECT_FALSE(history.at(0));
  history.add(120 * kMs, -179 * kRadPerDeg);
  history.add(100 * kMs, 177 * kRadPerDeg);
  EXPECT_FALSE(history.at(99 * kMs));
  EXPECT_EQ(history.at(100 * kMs), (Heading{177 * kRadPerDeg, 0}));
  EXPECT_NEAR(history.at(110 * kMs)->yaw_rad, 179 * kRadPerDeg, 1e-12);
  EXPECT_NEAR(history.at(130 * kMs)->yaw_rad, -177 * kRadPerDeg, 1e-12);
  EXPECT_GT(history.at(200 * kMs)->sigma_rad, 10 * history.at(130 * kMs)->sigma_rad);
  EXPECT_FALSE(history.at(221 * kMs));
  EXPECT_THROW(history.add(0, std::nan("")), InputError);

  for (std::size_t i = 0; i < HeadingHistory::kMaxSamples; ++i) history.add(1000 * kMs, 0);
  EXPECT_FALSE(history.at(110 * kMs));
}

}  // namespace
}  // namespace tagd
