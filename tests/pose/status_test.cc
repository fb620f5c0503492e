#include <gmock/gmock.h>

#include <set>

#include "tagd/robot_solver.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

using enum PoseStatus;
using testing::ElementsAre;

Detection tag_at(double right_m, double down_m, int id) {
  return see_tag(wide_lens(), pose_from_angles({right_m, down_m, 1.6}, 0, 20, 0), id).value();
}

Detection mirrored(Detection tag) {
  std::swap(tag.corners[1], tag.corners[3]);
  return tag;
}

TEST(PoseStatus, SaysWhyEachTagHasNoPose) {
  Lens folding = wide_lens();
  folding.coefficients = {-0.4};
  std::vector tags = {tag_at(0, 0, 1), tag_at(0, 0, 2), tag_at(1.2, 0.6, 1),
                      mirrored(tag_at(0, 0, 1)), tag_at(0, 0, 1)};
  tags[4].corner_covariance.fill(-1);
  const FramePoses poses = PoseSolver({folding, {{kTagSizeM, {}, 1}}}).solve(tags, 1280, 800);
  ASSERT_THAT(poses.tag_statuses,
              ElementsAre(kSolved, kUnknownSize, kOutsideLens, kNotASquare, kBadCovariance));
  for (std::size_t i = 0; i < tags.size(); ++i) EXPECT_EQ(poses.tags[i].has_value(), i == 0);
  EXPECT_EQ(poses.camera_status, kNoLayout);
}

TEST(PoseStatus, SaysWhyTheCameraAndTheRobotHaveNoPose) {
  PoseSolver camera({wide_lens(), {{kTagSizeM}}, room_layout()});
  RobotSolver robot;
  const auto expect_status = [&](const std::vector<Detection>& tags, PoseStatus status) {
    const FramePoses poses = camera.solve(tags, 1280, 800, std::array{2});
    EXPECT_EQ(poses.camera_status, status);
    EXPECT_EQ(poses.camera.has_value(), status == kSolved);
    EXPECT_EQ(robot.solve({"front", {}}, poses).has_value(), status == kSolved);
    EXPECT_EQ(robot.status(), status);
  };
  const Detection stranger = tag_at(0.5, 0, 99);
  const Detection excluded = tag_at(-0.5, 0, 2);
  expect_status({stranger, excluded, tag_at(0, 0, 1)}, kSolved);
  expect_status({}, kNoTags);
  expect_status({stranger}, kNotInLayout);
  expect_status({excluded, stranger}, kAllExcluded);
  expect_status({mirrored(tag_at(0, 0, 1)), excluded, stranger}, kNoUsableTag);
  expect_status({tag_at(0, 0, 1)}, kSolved);
}

TEST(PoseStatus, HasASentenceOfItsOwnForEachValue) {
  std::set<std::string_view> sentences;
  constexpr int kCount = static_cast<int>(kTagsDisagree) + 1;
  for (int i = 0; i < kCount; ++i) sentences.insert(explain(static_cast<PoseStatus>(i)));
  EXPECT_EQ(std::ssize(sentences), kCount);
  EXPECT_EQ(explain(kUnknownSize), "No size is given for this tag.");
}

}  // namespace
}  // namespace tagd
