#include <gmock/gmock.h>

#include "tagd/pose_solver.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<int> dropped_ids(const LayoutPose& pose) {
  std::vector<int> ids;
  for (const TagResidual& tag : pose.tags) {
    if (tag.dropped) ids.push_back(tag.id);
  }
  return ids;
}

class CameraPose : public testing::Test {
 protected:
  /// Near one corner of the room, looking across it.
  Pose random_camera() {
    return disturbed(pose_from_angles({-1, -1, 0.6}, 0, -5, 35), 0.3, 4, random_);
  }

  std::vector<Detection> see(const Layout& layout, const Pose& camera) {
    std::vector<Detection> tags = see_layout(wide_lens(), layout, camera);
    for (Detection& tag : tags) add_noise(tag, 0.03, random_);
    return tags;
  }

  LayoutPose solve(const std::vector<Detection>& tags, const std::vector<int>& excluded = {}) {
    return solver_.solve(tags, 1280, 800, excluded).camera.value();
  }

  Random random_{3};
  PoseSolver solver_{{wide_lens(), {}, room_layout()}};
};

TEST_F(CameraPose, CovarianceIsHonest) {
  constexpr double kTrials = 500;
  for (const Uncertainty& errors : {Uncertainty{0, 0, 0, 0}, Uncertainty{0, 0, 0.01, 1}}) {
    solver_ = PoseSolver({wide_lens(), {}, room_layout(), errors});
    int inside = 0;
    int dropping = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      Layout built = room_layout();
      for (LayoutTag& tag : built.tags) {
        tag.pose = disturbed(tag.pose, errors.layout_sigma_m, errors.layout_sigma_deg, random_);
      }
      const Pose camera = random_camera();
      const LayoutPose pose = solve(see(built, camera));
      inside += chi_squared(pose, camera) < kChiSquared6At95;
      dropping += !dropped_ids(pose).empty();
    }
    EXPECT_NEAR(inside / kTrials, 0.95, 0.035);
    EXPECT_LT(dropping / kTrials, 0.02);
  }
}

TEST_F(CameraPose, AMovedTagIsNamedAndDoesNotPull) {
  for (int trial = 0; trial < 90; ++trial) {
    const Pose camera = random_camera();
    const std::vector<Detection> in_view = see(room_layout(), camera);
    const int id = in_view[random_.below(std::ssize(in_view))].id;
    Layout built = room_layout();
    built.tags[id].pose.translation_m[trial % 3] += 0.2;
    const std::vector<Detection> tags = see(built, camera);
    if (std::ranges::count(tags, id, &Detection::id) == 0 || tags.size() < 4) continue;

    const LayoutPose pose = solve(tags);
    EXPECT_THAT(dropped_ids(pose), ElementsAre(id)) << trial;
    EXPECT_NEAR(std::ranges::find(pose.tags, id, &TagResidual::id)->residual_m, 0.2, 0.04);
    EXPECT_LT(distance_m(pose.pose, solve(tags, {id}).pose), 0.01);
  }
}

TEST_F(CameraPose, PhantomsAreDroppedEvenIfNearest) {
  for (int trial = 0; trial < 100; ++trial) {
    const Pose camera = random_camera();
    std::vector<Detection> tags = see(room_layout(), camera);
    for (const int id : {random_.below(16), random_.below(16)}) {
      tags.push_back(see_tag(wide_lens(), random_tag_pose(0.8, 3, 50, random_), id).value());
    }
    const LayoutPose pose = solve(tags);
    EXPECT_THAT(dropped_ids(pose), ElementsAre(tags.end()[-2].id, tags.back().id)) << trial;
    EXPECT_LT(chi_squared(pose, camera), kChiSquared6At95);
  }
}

TEST_F(CameraPose, TwoTagsThatDisagreeAreAmbiguous) {
  std::vector<Detection> tags = see(room_layout(), pose_from_angles({2.5, 1.5, 0.8}, 0, 0, 0));
  ASSERT_EQ(tags.size(), 2);
  EXPECT_FALSE(solve(tags).ambiguous);
  tags[1].id = 9;
  EXPECT_TRUE(solve(tags).ambiguous);
  EXPECT_EQ(dropped_ids(solve(tags)).size(), 1);
}

TEST_F(CameraPose, FewFarTagsFlipOnlyWithAWarning) {
  int wrong = 0;
  int ambiguous = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const Pose camera = disturbed(pose_from_angles({-3, -1, 0.6}, 0, 0, 10), 0.8, 2, random_);
    std::vector<Detection> tags = see(room_layout(), camera);
    tags.resize(1 + trial % 2);
    const LayoutPose pose = solve(tags);
    ambiguous += pose.ambiguous;
    wrong += !pose.ambiguous && angle_deg(pose.pose, camera) > 10;
  }
  EXPECT_LE(wrong, 2);
  EXPECT_GT(ambiguous, 40);
}

TEST_F(CameraPose, LeavesOutExcludedAndUnmappedTags) {
  std::vector<Detection> tags = see(room_layout(), pose_from_angles({2.5, 1.5, 0.8}, 0, 0, 0));
  tags[0].id = 99;
  EXPECT_THAT(solve(tags).tags, ElementsAre(testing::Field(&TagResidual::id, 3)));
  EXPECT_THAT(dropped_ids(solve(tags)), IsEmpty());
  const FramePoses poses = solver_.solve(tags, 1280, 800, std::array{3});
  EXPECT_FALSE(poses.camera);
  EXPECT_TRUE(poses.tags[1]);
}

}  // namespace
}  // namespace tagd
