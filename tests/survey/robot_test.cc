#include "tests/survey/survey_world.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using namespace std::chrono_literals;

constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

class RobotSurvey : public SurveyWorld {
 protected:
  static constexpr std::int64_t kStartNs = 100'000'000'000;
  static constexpr double kLapS = 12;

  struct Camera {
    MountNumbers mount;
    Lens lens;
    double late_s;
  };

  RobotSurvey() {
    for (const MountNumbers& typed :
         {MountNumbers{0.3, 0.2, 0.5, 0, -10, 20}, {-0.3, 0, 0.7, 0, -5, 180}}) {
      input_.cameras.push_back({std::to_string(cameras_.size()), kLens, pose_of(typed)});
      Camera camera = {mistake(0.01, 1.5), kLens,
                       0.006 + 0.013 * static_cast<double>(cameras_.size())};
      for (std::size_t i = 0; i < typed.size(); ++i) camera.mount.at(i) += typed.at(i);
      camera.lens.fx = camera.lens.fy *= 1 + noise(0.005);
      camera.lens.cx += noise(3);
      cameras_.push_back(camera);
    }
  }

  static std::int64_t ns_at(double time_s) { return kStartNs + std::llround(time_s * 1e9); }

  /// `meanwhile` hears of each frame's time before it is taken.
  void drive(const std::function<void(double)>& meanwhile = [](double) {}) {
    for (int frame = 0; frame < 16 * kLapS; ++frame) {
      const double time_s = frame / 16.0;
      const std::size_t index = frame % cameras_.size();
      const Camera& camera = cameras_[index];
      meanwhile(time_s);
      shoot(index, camera.lens, pose_of(path_(time_s)).compose(pose_of(camera.mount)),
            ns_at(time_s + camera.late_s + noise(jitter_s_)));
    }
    input_.frames = collector_.take();
    input_.layout = typed_;
    for (int step = -10; step < 50 * kLapS + 10; ++step) {
      const Pose place = pose_of({1, 2, 0, 0, 0, 40}).compose(pose_of(path_(step / 50.0)));
      input_.given_odometry.push_back(
          {1ns * ns_at(step / 50.0), 1.01 * place.translation_m[0] + noise(2e-4),
           1.01 * place.translation_m[1] + noise(2e-4),
           (path_(step / 50.0)[5] + 40) / kDegreesPerRadian + noise(2e-4)});
    }
  }

  void expect_true_mounts(const SurveyResult& result) const {
    for (std::size_t i = 0; i < cameras_.size(); ++i) {
      const MountNumbers& found = result.cameras[i].mount->found;
      EXPECT_NEAR(found[0], cameras_[i].mount[0], 0.002);
      EXPECT_NEAR(found[1], cameras_[i].mount[1], 0.002);
      EXPECT_NEAR(found[2], cameras_[i].mount[2], 0.01);
      EXPECT_LT(angle_deg(pose_of(found), pose_of(cameras_[i].mount)), 0.08);
    }
  }

  void expect_true_clocks(const SurveyResult& result) const {
    for (std::size_t i = 0; i < cameras_.size(); ++i)
      EXPECT_NEAR(result.cameras[i].mount->time_offset_ms, -1e3 * cameras_[i].late_s, 0.6);
  }

  /// In the frame of tag 0, since the whole map may slide.
  void expect_true_place(const SurveyResult& result, int id) const {
    EXPECT_LT(
        distance_m(tag_of(result, 0).place.pose.inverse().compose(tag_of(result, id).place.pose),
                   tags_[0].pose.inverse().compose(tags_[id].pose)),
        0.015)
        << id;
  }

  static std::vector<int> moved_tags(const SurveyResult& result) {
    std::vector<int> ids;
    for (const SurveyedTag& tag : result.tags) {
      if (tag.has_moved) ids.push_back(tag.place.id);
    }
    return ids;
  }

  std::function<MountNumbers(double)> path_ = [](double time_s) {
    return MountNumbers{1.8 * std::cos(0.5 * time_s) + 0.2 * std::sin(1.9 * time_s),
                        1.5 * std::sin(0.6 * time_s),
                        0,
                        0,
                        0,
                        40 * time_s + 45 * std::sin(1.7 * time_s)};
  };
  double jitter_s_ = 1e-9;
  std::vector<Camera> cameras_;
  SurveyInput input_ = {.is_robot = true, .on_floor = true};
};

TEST_F(RobotSurvey, FindsMountsClocksLensesAndTagsWithinItsSigmas) {
  drive();
  const SurveyResult result = survey(input_);
  expect_true_mounts(result);
  expect_true_clocks(result);
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    EXPECT_NEAR(result.cameras[i].lens.fx / cameras_[i].lens.fx, 1, 5e-4);
    const SurveyedMount& mount = *result.cameras[i].mount;
    for (std::size_t part = 0; part < 6; ++part)
      EXPECT_NEAR(mount.found.at(part), cameras_[i].mount.at(part), 3 * mount.sigmas.at(part));
    EXPECT_LT(mount.live_sigma.turn_deg, 0.2);
  }
  for (const LayoutTag& tag : tags_) {
    expect_true_place(result, tag.id);
    EXPECT_LT(distance_m(tag_of(result, tag.id).place.pose, tag.pose),
              3 * tag_of(result, tag.id).sigma_m);
  }
  EXPECT_NEAR(*result.odometry_scale, 1.01, 0.001);
  EXPECT_NEAR(*result.held_out_error_px, 0.042, 0.01);
  EXPECT_THAT(moved_tags(result), IsEmpty());
  EXPECT_THAT(result.warnings, IsEmpty());
  EXPECT_THAT(result.unobservable, IsEmpty());
}

TEST_F(RobotSurvey, NeedsNoGoodGuessOfTheMounts) {
  drive();
  input_.cameras[0].mount = input_.cameras[0].mount.compose(pose_of({0, 0, 0, 20, -20, 20}));
  input_.cameras[1].mount = pose_of({0.3, 0.3, 0.2, 180, 0, 0});
  const SurveyResult result = survey(input_);
  expect_true_mounts(result);
  EXPECT_THAT(result.warnings,
              ElementsAre(HasSubstr("'0' is"), HasSubstr("degrees from its typed mount")));
}

TEST_F(RobotSurvey, WithoutOdometryFindsTheCamerasRelativeToEachOther) {
  drive();
  input_.given_odometry.clear();
  const SurveyResult result = survey(input_);
  const SurveyedMount& one = *result.cameras[0].mount;
  const SurveyedMount& other = *result.cameras[1].mount;
  const Pose found = pose_of(one.found).inverse().compose(pose_of(other.found));
  const Pose truth = pose_of(cameras_[0].mount).inverse().compose(pose_of(cameras_[1].mount));
  EXPECT_LT(distance_m(found, truth), 0.002);
  EXPECT_LT(angle_deg(found, truth), 0.06);
  EXPECT_NEAR(one.time_offset_ms - other.time_offset_ms, 13, 0.6);
  EXPECT_NEAR(one.found[0] + other.found[0], one.typed[0] + other.typed[0], 1e-4);
  EXPECT_NEAR(one.time_offset_ms + other.time_offset_ms, 0, 0.1);
  EXPECT_GT(one.sigmas[0], 0.015);
  EXPECT_THAT(result.unobservable, ElementsAre(HasSubstr("Without odometry")));
}

TEST_F(RobotSurvey, SaysThatARobotThatNeverTurnedShowsNoOffsets) {
  path_ = [](double time_s) { return MountNumbers{1.5 * std::sin(0.9 * time_s), 0, 0, 0, 0, 0}; };
  drive();
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.unobservable, says("hardly turned"));
  EXPECT_THAT(result.unobservable, says("No frame shows tags"));
  const SurveyedMount& mount = *result.cameras[0].mount;
  EXPECT_NEAR(mount.found[0], cameras_[0].mount[0], 3 * mount.sigmas[0]);
  const SurveyedMount& other = *result.cameras[1].mount;
  EXPECT_NEAR(mount.found[0] + other.found[0], mount.typed[0] + other.typed[0], 1e-4);
  EXPECT_EQ(tag_of(result, 4).place.pose, typed_.tags[4].pose);
}

TEST_F(RobotSurvey, OfARobotAtRestKeepsWhatWasTyped) {
  path_ = [](double) { return MountNumbers{}; };
  drive();
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, says("hardly moved"));
  EXPECT_LT(distance_m(pose_of(result.cameras[0].mount->found), input_.cameras[0].mount), 0.05);
  EXPECT_NEAR(result.cameras[0].mount->time_offset_ms, 0, 0.01);
}

TEST_F(RobotSurvey, LeavesATagThatWasSeenOnceAsTyped) {
  int views = 0;
  is_hidden_ = [&](int id, std::int64_t) { return id == 9 && views++ != 1; };
  drive();
  const SurveyResult result = survey(input_);
  EXPECT_EQ(tag_of(result, 9).place.pose, typed_.tags[9].pose);
  EXPECT_THAT(result.unobservable, ElementsAre(HasSubstr("tag 9")));
}

TEST_F(RobotSurvey, FindsTagsThatWereKnockedSwappedOrAdded) {
  tags_[3].pose = tags_[3].pose.compose(pose_of({0, 0, 0.15, 4, 0, 0}));
  std::swap(tags_[6].pose, tags_[11].pose);
  typed_.tags.pop_back();
  drive();
  const SurveyResult result = survey(input_);
  EXPECT_THAT(moved_tags(result), ElementsAre(3, 6, 11));
  for (const int id : {3, 6, 11, 15}) expect_true_place(result, id);
  EXPECT_THAT(result.warnings, says("did not have tag 15"));
  expect_true_mounts(result);
}

TEST_F(RobotSurvey, KeepsTheLastPlaceOfATagThatMovedMeanwhile) {
  drive([&](double time_s) {
    if (time_s == 8) tags_[5].pose = tags_[5].pose.compose(pose_of({0, 0.04, 0, 0, 0, 0}));
  });
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, says("Tag 5 moved by 40 mm"));
  EXPECT_THAT(moved_tags(result), ElementsAre(5));
  expect_true_place(result, 5);
  expect_true_mounts(result);
}

TEST_F(RobotSurvey, KeepsTheExpectedPlaceOfAnIdThatIsInTwo) {
  tags_.push_back({2, typed_.tags[10].pose.compose(pose_of({0, 0.5, 0.3, 0, 0, 0}))});
  drive();
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("Tag 2 is in two places")));
  expect_true_place(result, 2);
  expect_true_mounts(result);
}

TEST_F(RobotSurvey, LinesUpOdometryOnAnotherClockAndInOtherUnits) {
  drive();
  for (auto& [time, x, y, yaw] : input_.given_odometry) {
    time -= 83'456ms;
    x /= 0.0254;
    y /= -0.0254;
    yaw = -std::remainder(yaw * kDegreesPerRadian, 360);
  }
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("another clock"), HasSubstr("degrees"),
                                           HasSubstr("mirrored"), HasSubstr("inches")));
  EXPECT_THAT(result.unobservable, ElementsAre(HasSubstr("how late all cameras are")));
  expect_true_mounts(result);
  EXPECT_NEAR(result.cameras[0].mount->time_offset_ms - result.cameras[1].mount->time_offset_ms, 13,
              0.6);
}

TEST_F(RobotSurvey, BridgesAResetOfTheOdometryAndFindsALateCamera) {
  cameras_[0].late_s = 0.28;
  cameras_[1].late_s = 0.2;
  drive();
  for (OdometrySample& sample : std::span(input_.given_odometry).subspan(300)) sample.x_m += 5;
  const SurveyResult result = survey(input_);
  expect_true_mounts(result);
  expect_true_clocks(result);
}

TEST_F(RobotSurvey, LeavesOutTheOdometryOfAnotherDrive) {
  drive();
  for (std::size_t i = 0; i < input_.given_odometry.size(); ++i) {
    const double time_s = static_cast<double>(i) / 50;
    input_.given_odometry[i] = {input_.given_odometry[i].time, time_s, std::sin(time_s),
                                std::sin(0.7 * time_s)};
  }
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("left out")));
  EXPECT_LT(result.error_px, 0.05);
}

TEST_F(RobotSurvey, AllowsForARobotThatRocksAndNoisyCorners) {
  path_ = [level = path_](double time_s) {
    MountNumbers place = level(time_s);
    place[2] = 0.004 * std::sin(5 * time_s);
    place[3] = 0.6 * std::sin(6.3 * time_s);
    place[4] = 0.6 * std::sin(4.2 * time_s);
    return place;
  };
  noise_px_ = 0.15;
  drive();
  const SurveyResult result = survey(input_);
  EXPECT_LT(result.error_px, 0.25);
  for (std::size_t part = 0; part < 6; ++part) {
    const SurveyedMount& mount = *result.cameras[0].mount;
    EXPECT_NEAR(mount.found.at(part), cameras_[0].mount.at(part), 3 * mount.sigmas.at(part));
  }
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_F(RobotSurvey, AllowsForTimesThatJitter) {
  jitter_s_ = 0.002;
  drive();
  const SurveyResult result = survey(input_);
  expect_true_mounts(result);
  const SurveyedMount& mount = *result.cameras[0].mount;
  EXPECT_NEAR(mount.time_offset_ms, -6, std::min(3 * mount.time_offset_sigma_ms, 1.5));
  EXPECT_THAT(result.warnings, IsEmpty());
}

TEST_F(RobotSurvey, NamesSwappedCamerasAndRefusesAnotherField) {
  drive();
  std::swap(input_.cameras[0].mount, input_.cameras[1].mount);
  EXPECT_THAT(survey(input_).warnings, says("sits where '1' was typed"));
  for (LayoutTag& tag : input_.layout.tags)
    tag.id = tag.id % 2 == 0 ? tag.id : (tag.id + 6) % kTagCount;
  EXPECT_THAT([&] { survey(input_); },
              testing::ThrowsMessage<InputError>(HasSubstr("right layout")));
}

TEST_F(RobotSurvey, NamesPrintsOfTheWrongSize) {
  for (LayoutTag& tag : typed_.tags) {
    for (double& coordinate_m : tag.pose.translation_m) coordinate_m *= 0.97;
  }
  drive();
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("% of tag_size")));
}

TEST_F(RobotSurvey, SaysWhenThereAreTooFewViews) {
  drive();
  input_.frames.resize(3);
  EXPECT_THAT(survey(input_).warnings, says("too few views"));
  input_.frames.resize(1);
  EXPECT_THAT(survey(input_).unobservable, says("Camera '1' saw no tag"));
  input_.frames.clear();
  EXPECT_THROW(survey(input_), InputError);
}

}  // namespace
}  // namespace tagd
