#include <gtest/gtest.h>

#include <cmath>

#include "tagd/pose_solver.h"
#include "tagd/robot_solver.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

constexpr Uncertainty kOnlyNoise = {0, 0, 0, 0};

std::optional<TagPose> solve(const Detection& tag, const Uncertainty& uncertainty = kOnlyNoise,
                             const Lens& lens = wide_lens()) {
  PoseSolver solver({lens, {{kTagSizeM}}, {}, uncertainty});
  return solver.solve({&tag, 1}, lens.width, lens.height).tags[0];
}

struct Tally {
  double ambiguous_share = 0;
  double wrong_unmarked_share = 0;
  double inside_share = 0;  ///< Of those that are not ambiguous, in the 95% ellipsoid.
};

/// Each trial has a lens of its own, which is off by as much as the solver is told.
Tally tally(double min_range_m, double max_range_m, double sigma_px,
            double lens_sigma_percent = 0) {
  constexpr double kTrials = 2000;
  Random random(7);
  int ambiguous = 0;
  int wrong = 0;
  int inside = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    Lens lens = wide_lens();
    const auto error = [&] { return lens_sigma_percent / 100 * random.normal(); };
    const double zoom = 1 + error();
    lens.fx *= zoom;
    lens.fy *= zoom;
    lens.cx += lens.fx * error();
    lens.cy += lens.fy * error();
    lens.coefficients[0] += error();
    const Pose truth = random_tag_pose(min_range_m, max_range_m, 55, random);
    Detection tag = see_tag(lens, truth).value();
    add_noise(tag, sigma_px, random);
    const TagPose pose = solve(tag, {lens_sigma_percent, 0, 0, 0}).value();
    ambiguous += pose.ambiguous;
    wrong += !pose.ambiguous && angle_deg(pose.pose, truth) > 10;
    inside += !pose.ambiguous && chi_squared(pose, truth) < kChiSquared6At95;
  }
  return {ambiguous / kTrials, wrong / kTrials, inside / (kTrials - ambiguous)};
}

TEST(TagPose, AnExampleInWpilibsConventionsComesOutToATenthOfAMillimetre) {
  const Lens lens = {1280, 800, LensModel::kStandard, 900, 900, 640, 400};
  const Layout layout = {.tags = {{1, {{11.8779798, 7.4247756, 0.889}, {0, 0, 0, 1}}}}};
  const Detection tag = {
      .id = 1,
      .center = {826.513, 422.260},
      .corners = {
          {{783.837, 469.325}, {875.596, 463.494}, {869.495, 374.859}, {780.231, 383.381}}}};
  const FramePoses poses = PoseSolver({lens, {{kTagSizeM}}, layout}).solve({&tag, 1}, 1280, 800);
  const Pose mount = pose_from_angles({0.3, 0.1, 0.5}, 0, -15, 0);
  const Pose robot = RobotSolver().solve({"front", mount}, poses).value().pose;

  const auto expect_same = [](const Pose& found, const Pose& truth) {
    EXPECT_LT(distance_m(found, truth), 1e-4);
    EXPECT_LT(angle_deg(found, truth), 0.005);
  };
  expect_same(poses.tags[0].value().pose,
              {{0.34315, 0.04095, 1.65583}, {0.97638, -0.12854, 0.17216, -0.02267}});
  expect_same(poses.camera.value().pose,
              {{10.24771, 7.19658, 0.5}, {0.97638, 0.02267, -0.12854, 0.17216}});
  expect_same(robot, pose_from_angles({10, 7, 0}, 0, 0, 20));
}

TEST(TagPose, IsExactForExactCorners) {
  Lens fisheye = wide_lens();
  fisheye.model = LensModel::kFisheye;
  fisheye.coefficients = {0.02, -0.01, 0.003, -0.001};
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    const Lens lens = trial % 2 == 0 ? wide_lens() : fisheye;
    const Pose truth = random_tag_pose(0.7, 8, 80, random);
    const TagPose pose = solve(see_tag(lens, truth).value(), kOnlyNoise, lens).value();
    EXPECT_LT(distance_m(pose.pose, truth), 1e-8);
    EXPECT_LT(angle_deg(pose.pose, truth), 1e-3);
    EXPECT_LT(pose.error_px, 1e-6);
    EXPECT_GE(pose.alternative_error_px, pose.error_px);
  }
}

TEST(TagPose, SeenSquarelyOnTheAxisHasOnePose) {
  const Pose truth = {.translation_m = {0, 0, 0.5}};
  const TagPose pose = solve(see_tag(wide_lens(), truth).value()).value();
  EXPECT_LT(angle_deg(pose.pose, truth) + angle_deg(pose.alternative, truth), 1e-3);
  EXPECT_FALSE(pose.ambiguous);
}

TEST(TagPose, CovarianceIsHonestAboutNoise) {
  const Tally near = tally(1, 4, 0.015);
  EXPECT_NEAR(near.inside_share, 0.95, 0.02);
  EXPECT_LT(near.ambiguous_share, 0.02);
  EXPECT_NEAR(tally(1, 4, 0.1).inside_share, 0.95, 0.03);
}

TEST(TagPose, CovarianceIsHonestAboutTheLens) {
  EXPECT_NEAR(tally(1, 3, 0.05, 1).inside_share, 0.95, 0.03);
}

TEST(TagPose, FarTagsFlipOnlyWithAWarning) {
  const Tally far = tally(6, 12, 0.04);
  EXPECT_GT(far.ambiguous_share, 0.2);
  EXPECT_LT(far.wrong_unmarked_share, 0.01);
  EXPECT_NEAR(far.inside_share, 0.945, 0.045);
}

TEST(TagPose, CovarianceCoversALikelyAlternative) {
  Random random(2);
  int merging = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Detection tag = see_tag(wide_lens(), random_tag_pose(2, 4, 6, random)).value();
    add_noise(tag, 0.02, random);
    const TagPose pose = solve(tag).value();
    if (pose.ambiguous || pose.likelihood_ratio < 0.02) continue;
    merging += angle_deg(pose.pose, pose.alternative) > 2;
    EXPECT_LT(chi_squared(pose, pose.alternative), kChiSquared6At95);
  }
  EXPECT_GT(merging, 10);
}

TEST(TagPose, DoubtfulCornersWidenTheCovariance) {
  const auto depth_sigma_m = [](const Detection& tag) {
    return std::sqrt(solve(tag).value().covariance[14]);
  };
  const Detection unstated = see_tag(wide_lens(), pose_from_angles({0.2, 0, 1}, 0, 35, 0)).value();
  Detection sharp = unstated;
  sharp.corner_sigma_px = 0.01;
  Detection covered = sharp;
  covered.covered = true;
  Detection bent = sharp;
  bent.corners[0].x += 1;
  for (const Detection& tag : {unstated, covered, bent}) {
    EXPECT_GT(depth_sigma_m(tag), 5 * depth_sigma_m(sharp));
  }
}

TEST(TagPose, ImpossibleCornersGiveNone) {
  const Detection good = see_tag(wide_lens(), pose_from_angles({1.2, 0.65, 1.6}, 0, 0, 0)).value();
  ASSERT_TRUE(solve(good));
  std::vector<Detection> bad(5, good);
  std::swap(bad[0].corners[1], bad[0].corners[3]);
  std::swap(bad[1].corners[0], bad[1].corners[1]);
  bad[2].corners.fill({5, 5});
  bad[3].corners[2].x = std::nan("");
  bad[4].corner_covariance.fill(-1);
  for (const Detection& tag : bad) EXPECT_FALSE(solve(tag));

  Lens folding = wide_lens();
  folding.coefficients = {-0.4};
  EXPECT_FALSE(solve(good, kOnlyNoise, folding));
}

TEST(PoseSolver, FollowsTheFrameSize) {
  const Pose truth = pose_from_angles({0.3, 0.1, 1.5}, 10, 30, 0);
  PoseSolver solver({wide_lens(), {{kTagSizeM}}});
  for (const int width : {640, 1280, 1920}) {
    const Lens lens = lens_for_frame(wide_lens(), width, width * 5 / 8);
    const Detection tag = see_tag(lens, truth).value();
    EXPECT_LT(distance_m(solver.solve({&tag, 1}, width, lens.height).tags[0]->pose, truth), 1e-8);
    EXPECT_THROW(solver.solve({&tag, 1}, width, width), InputError);
  }
  EXPECT_THROW(PoseSolver({wide_lens(), {}, {}, {.lens_sigma_px = -1}}), InputError);
}

}  // namespace
}  // namespace tagd
