#include "pipeline/fusion.h"
#include "pipeline/settings/pose_table.h"
#include "tests/survey/survey_world.h"

namespace tagd {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;
using enum DoubtCause;

MATCHER_P3(IsDoubt, cause, camera, pattern, "") {
  *result_listener << arg.message;
  return arg.cause == cause && arg.camera == camera &&
         testing::Value(arg.message, ContainsRegex(pattern));
}

/// A robot with three cameras, all of it about as wrong as a tape measure leaves it.
class Doubts : public SurveyWorld {
 protected:
  struct Camera {
    std::string name;
    MountNumbers typed;
    Pose mount = pose_of(typed);
    Lens lens = kLens;
    double late_s = 0.01;
    double turret_deg_per_s = 0;
  };

  Doubts() {
    for (Camera& camera : cameras_) camera.mount = camera.mount.compose(pose_of(mistake(0.01, 1)));
  }

  /// Goes on from where it was. Counts the poses that are sure, and those that are also wrong.
  void drive(double seconds) {
    SettingValues poses;
    poses.set(kPoses.on_floor, true);
    poses.set(kPoses.layout, typed_);
    fusion_.apply(poses);
    PoseSolver solver({kLens, {{typed_size_m_}}, typed_});
    sure_.clear();
    wrong_ = 0;
    for (const double end_s = time_s_ + seconds; time_s_ < end_s; time_s_ += 1.0 / 30) {
      const Camera& camera = cameras_[frames_++ % cameras_.size()];
      const double yaw_deg = 30 * time_s_ + 45 * std::sin(1.7 * time_s_);
      const Pose robot =
          pose_of({1.5 * std::cos(0.7 * time_s_), 1.5 * std::sin(0.9 * time_s_), 0, 0, 0, yaw_deg});
      const Pose turret = pose_of({0, 0, 0, 0, 0, camera.turret_deg_per_s * time_s_});
      FrameReport report = see(camera.lens, robot.compose(turret).compose(camera.mount),
                               std::llround((time_s_ + camera.late_s) * 1e9));
      report.lens = kLens;
      report.poses = solver.solve(report.result.detections, kLens.width, kLens.height);
      const Heading heading = {(yaw_deg + gyro_error_deg_.value_or(0)) * std::numbers::pi / 180};
      fusion_.fuse(report, camera.name,
                   Mount{turret.compose(pose_of(camera.typed)), {}, camera.turret_deg_per_s != 0},
                   {.heading = gyro_error_deg_ ? std::optional(heading) : std::nullopt});
      doubted_frames_ += report.doubts.empty() ? "." : "x";
      if (!report.robot_pose || report.robot_pose->ambiguous) continue;
      ++sure_[camera.name];
      wrong_ += distance_m(report.robot_pose->pose, robot) > 0.3 ||
                angle_deg(report.robot_pose->pose, robot) > 5;
      last_ = *report.robot_pose;
    }
  }

  /// After four seconds, and then no pose of the next three may be sure and wrong.
  std::vector<Doubt> doubts() {
    drive(4);
    std::vector<Doubt> found = fusion_.status().doubts;
    drive(3);
    EXPECT_EQ(wrong_, 0);
    return found;
  }

  std::vector<Camera> cameras_ = {{"left", {0.3, 0.2, 0.5, 0, -10, 30}},
                                  {"right", {0.3, -0.2, 0.5, 0, -10, -30}},
                                  {"rear", {-0.3, 0, 0.7, 0, -8, 180}}};
  double typed_size_m_ = kTagSizeM;
  std::optional<double> gyro_error_deg_;

  Fusion fusion_;
  double time_s_ = 100;
  std::size_t frames_ = 0;
  std::map<std::string, int> sure_;
  int wrong_ = 0;
  RobotPose last_;
  std::string doubted_frames_;
};

TEST_F(Doubts, NoneAboutAnOrdinarySetUp) {
  gyro_error_deg_ = 0.5;
  drive(30);
  EXPECT_THAT(fusion_.take_news(), IsEmpty());
  EXPECT_TRUE(last_.heading_used);
  EXPECT_LT(distance_m(last_.without_heading.value().pose, last_.pose), 0.1);
}

TEST_F(Doubts, ATurretRaisesNoneAndHidesNone) {
  cameras_[2].turret_deg_per_s = 170;
  EXPECT_THAT(doubts(), IsEmpty());
  EXPECT_GT(sure_["rear"], 10);

  gyro_error_deg_ = 30;
  drive(8);
  ASSERT_EQ(fusion_.status().doubts.size(), 1);
  EXPECT_EQ(fusion_.status().doubts[0].cause, DoubtCause::kHeading);
}

TEST_F(Doubts, SwappedCamerasLeaveTheThirdToGiveGoodPoses) {
  std::swap(cameras_[0].mount, cameras_[1].mount);
  EXPECT_THAT(doubts(), UnorderedElementsAre(IsDoubt(kSwapped, "left", "what right should"),
                                             IsDoubt(kSwapped, "right", "swap")));
  EXPECT_THAT(sure_, ElementsAre(testing::Pair("rear", testing::Gt(25))));
}

TEST_F(Doubts, ThreeCamerasInEachOthersPlaces) {
  std::swap(cameras_[0].mount, cameras_[1].mount);
  std::swap(cameras_[1].mount, cameras_[2].mount);
  EXPECT_THAT(doubts(), UnorderedElementsAre(IsDoubt(kSwapped, "left", "its source to right"),
                                             IsDoubt(kSwapped, "right", "its source to rear"),
                                             IsDoubt(kSwapped, "rear", "its source to left")));
}

TEST_F(Doubts, APitchWithTheWrongSignClearsOnceTheCameraIsTurned) {
  const Pose right = std::exchange(cameras_[2].mount, pose_of({-0.3, 0, 0.7, 0, 8, 180}));
  EXPECT_THAT(doubts(),
              ElementsAre(IsDoubt(kMount, "rear",
                                  "rear seems to look 1[567] degrees lower.*pitch_deg of [789]")));
  EXPECT_FALSE(sure_.contains("rear"));
  cameras_[2].mount = right;
  drive(10);
  EXPECT_THAT(fusion_.status().doubts, IsEmpty());
  EXPECT_EQ(fusion_.take_news().back(), "the mount doubt about rear no longer stands");
}

TEST_F(Doubts, ACameraThatIsKnockedWhileItRuns) {
  drive(10);
  cameras_[0].mount = pose_of({0.3, 0.2, 0.5, 0, -10, 45});
  drive(3);
  EXPECT_THAT(doubts(), ElementsAre(IsDoubt(kMount, "left", "further left")));
}

TEST_F(Doubts, ATagSizeSpoilsEveryPose) {
  typed_size_m_ = 0.92 * kTagSizeM;
  EXPECT_THAT(doubts(), ElementsAre(IsDoubt(kTagSize, "", "[89]% larger")));
  EXPECT_THAT(sure_, IsEmpty());
}

TEST_F(Doubts, AnotherFieldsLayout) {
  for (LayoutTag& tag : typed_.tags) tag.id = tag.id * 5 % kTagCount;
  EXPECT_THAT(doubts(), ElementsAre(IsDoubt(kLayout, "", "this year's")));
  EXPECT_THAT(sure_, IsEmpty());
}

TEST_F(Doubts, ALayoutWhoseOriginIsNotOnTheFloor) {
  for (LayoutTag& tag : typed_.tags) tag.pose.translation_m[2] -= 0.6;
  EXPECT_THAT(doubts(), ElementsAre(IsDoubt(kLayout, "", "z of -0\\.[56]")));
}

TEST_F(Doubts, AnotherLens) {
  cameras_[1].lens.fx = cameras_[1].lens.fy *= 1.12;
  EXPECT_THAT(doubts(), ElementsAre(IsDoubt(DoubtCause::kLens, "right", "1[123]% longer")));
}

TEST_F(Doubts, ALateCamera) {
  cameras_[2].late_s += 0.12;
  EXPECT_THAT(doubts(), ElementsAre(IsDoubt(kClock, "rear", "1[012][0-9] ms late; add -1")));
}

TEST_F(Doubts, AWrongHeadingIsLeftOut) {
  for (const double error_deg : {8, 180}) {
    gyro_error_deg_ = error_deg;
    fusion_.restart();
    EXPECT_THAT(doubts(), ElementsAre(IsDoubt(kHeading, "", "reset the gyro"))) << error_deg;
    EXPECT_FALSE(last_.heading_used);
    EXPECT_EQ(sure_.size(), cameras_.size());
  }
}

TEST_F(Doubts, TakeEffectAtTheSameFrameEveryTime) {
  typed_size_m_ = 0.9 * kTagSizeM;
  const std::mt19937 random = random_;
  drive(2);
  const std::string first = std::exchange(doubted_frames_, {});
  EXPECT_THAT(first, AllOf(HasSubstr("..xx"), testing::EndsWith("x")));
  fusion_.restart();
  std::tie(random_, time_s_, frames_) = std::tuple(random, 100, 0);
  drive(2);
  EXPECT_EQ(doubted_frames_, first);
}

TEST_F(Doubts, AKnockedTagIsNamedAloneAndSoIsOneThatTheLayoutLacks) {
  tags_[3].pose.translation_m[2] += 0.15;
  typed_.tags.pop_back();
  drive(15);
  const SetupStatus status = fusion_.status();
  EXPECT_THAT(status.doubts, IsEmpty());
  EXPECT_THAT(status.warnings, ElementsAre(ContainsRegex("tag 3 seems to be 1[2-8] cm above"),
                                           HasSubstr("no pose: 15")));
  for (const TagStatus& tag : status.tags) {
    EXPECT_EQ(tag.moved_m.has_value(), tag.id == 3);
    EXPECT_TRUE(tag.id == 3 || tag.dropped_share < 0.1) << tag.id;
  }
}

}  // namespace
}  // namespace tagd
