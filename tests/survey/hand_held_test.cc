#include "tests/survey/survey_world.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class HandHeldSurvey : public SurveyWorld {
 protected:
  static constexpr int kPhotos = 50;

  /// Once round the room, and a little further.
  void walk(const std::function<void(int photo)>& meanwhile = [](int) {}) {
    noise_px_ = 0.1;
    for (int photo = 0; photo < kPhotos; ++photo) {
      meanwhile(photo);
      const Pose place = pose_from_angles({noise(0.4), noise(0.4), 1.2 + noise(0.2)}, noise(4),
                                          noise(3), 8.0 * photo);
      shoot(0, kLens, place, photo);
    }
    input_.frames = collector_.take();
  }

  void expect_true_shape(const SurveyResult& result) const {
    double worst_m = 0;
    for (const SurveyedTag& one : result.tags) {
      for (const SurveyedTag& other : result.tags) {
        const double true_m = distance_m(tags_[one.place.id].pose, tags_[other.place.id].pose);
        worst_m =
            std::max(worst_m, std::abs(distance_m(one.place.pose, other.place.pose) - true_m));
      }
    }
    EXPECT_LT(worst_m, 0.02);
  }

  SurveyInput input_ = {.cameras = {{"camera", kLens}}};
};

TEST_F(HandHeldSurvey, MapsARoomFromTheLowestIdOrTheOrigin) {
  walk();
  SurveyResult result = survey(input_);
  ASSERT_THAT(result.tags, SizeIs(kTagCount));
  expect_true_shape(result);
  EXPECT_EQ(tag_of(result, 0).place.pose, Pose());
  EXPECT_EQ(result.cameras[0].lens, kLens);
  EXPECT_EQ(result.cameras[0].frames, kPhotos);
  EXPECT_LT(*result.held_out_error_px, 0.3);
  EXPECT_THAT(result.warnings, IsEmpty());

  input_.origin_id = 7;
  result = survey(input_);
  EXPECT_EQ(tag_of(result, 7).place.pose, Pose());
  const SurveyedTag& far = tag_of(result, 15);
  EXPECT_LT(distance_m(far.place.pose, tags_[7].pose.inverse().compose(tags_[15].pose)),
            3 * far.sigma_m);
  input_.origin_id = 99;
  EXPECT_THROW(survey(input_), InputError);
}

TEST_F(HandHeldSurvey, KeepsALayoutsFrameAndItsUnseenTags) {
  is_hidden_ = [](int id, std::int64_t) { return id == 4; };
  walk();
  input_.layout = typed_;
  input_.layout.tags.resize(10);
  const SurveyResult result = survey(input_);
  ASSERT_THAT(result.tags, SizeIs(kTagCount));
  EXPECT_EQ(tag_of(result, 4).place, typed_.tags[4]);
  EXPECT_LT(distance_m(tag_of(result, 13).place.pose, tags_[13].pose), 0.03);
}

TEST_F(HandHeldSurvey, NamesAGroupThatNoPhotoConnects) {
  is_hidden_ = [](int id, std::int64_t) { return (id >= 3 && id <= 6) || id >= 12; };
  walk();
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.unobservable, says("group of tags 0, 1 and 2"));
  ASSERT_THAT(result.tags, SizeIs(5));
  expect_true_shape(result);
}

TEST_F(HandHeldSurvey, LeavesOutAnIdThatIsInTwoPlaces) {
  tags_[11].id = 4;
  walk();
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("Tag 4 is in two places")));
  ASSERT_THAT(result.tags, SizeIs(kTagCount - 2));
  expect_true_shape(result);
}

TEST_F(HandHeldSurvey, KeepsTheLastPlaceOfATagThatMovedMeanwhile) {
  walk([&](int photo) {
    if (photo == 25) tags_[1].pose = tags_[1].pose.compose(pose_of({0, 0, 0.1, 0, 0, 0}));
  });
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("Tag 1 moved by")));
  expect_true_shape(result);
}

TEST_F(HandHeldSurvey, OfOnePhotoSaysThatItsTagsAreGuesses) {
  walk();
  input_.frames.resize(1);
  const SurveyResult result = survey(input_);
  EXPECT_THAT(result.unobservable, ElementsAre(HasSubstr("Too few views")));
  EXPECT_EQ(result.held_out_error_px, std::nullopt);
}

TEST_F(HandHeldSurvey, KeepsFewFramesOfACameraAtRest) {
  for (std::int64_t frame = 0; frame < 100; ++frame)
    shoot(0, kLens, pose_of({0, 0, 1}), frame * 10'000'000);
  EXPECT_THAT(collector_.take(), SizeIs(3));
}

}  // namespace
}  // namespace tagd
