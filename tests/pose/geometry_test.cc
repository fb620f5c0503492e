#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "tagd/pose.h"
#include "tagd/projector.h"

namespace tagd {
namespace {

using Triple = std::array<double, 3>;

template <typename Numbers>
auto is_near(const Numbers& numbers) {
  return testing::Pointwise(testing::DoubleNear(1e-9), numbers);
}

void expect_same(const Pose& found, const Pose& truth) {
  EXPECT_THAT(found.translation_m, is_near(truth.translation_m));
  EXPECT_THAT(found.rotation, is_near(truth.rotation));
}

Lens lens_with(LensModel model, const std::array<double, 12>& coefficients) {
  return {1280, 800, model, 800, 820, 640, 400, coefficients};
}

TEST(Pose, TakesAPointIntoItsParent) {
  EXPECT_THAT(pose_from_angles({1, 2, 3}, 0, 0, 90).transform({1, 0.5, 0.25}),
              is_near(Triple{0.5, 3, 3.25}));
}

TEST(Pose, ComposesTheChildFirst) {
  const Pose robot = pose_from_angles({10, 7, 0}, 0, 0, 90);
  const Pose mount = pose_from_angles({0.3, 0.1, 0.5}, 90, 0, 0);
  expect_same(robot.compose(mount), {{9.9, 7.3, 0.5}, {0.5, 0.5, 0.5, 0.5}});

  const Pose third = pose_from_angles({}, 0, 0, 120);
  expect_same(third.compose(third), {{}, {0.5, 0, 0, -std::sqrt(0.75)}});
}

TEST(Pose, IsUndoneByItsInverse) {
  expect_same(Pose{{1, 2, 3}, {0.5, 0.5, 0.5, 0.5}}.inverse(),
              {{-2, -3, -1}, {0.5, -0.5, -0.5, -0.5}});
  const Pose pose = pose_from_angles({1, -2, 3}, 20, -50, 170);
  expect_same(pose.compose(pose.inverse()), {});
}

TEST(Projector, FollowsEachModelBothWays) {
  const auto expect_pair = [](const Lens& lens, const Triple& ray, Point pixel) {
    const Projector projector(lens);
    const auto [x, y] = projector.project({3 * ray[0], 3 * ray[1], 3}).value();
    EXPECT_THAT((std::array{x, y}), is_near(std::array{pixel.x, pixel.y}));
    EXPECT_THAT(projector.unproject(pixel).value(), is_near(ray));
  };
  expect_pair(lens_with(LensModel::kStandard, {}), {2, -0.25, 1}, {2240, 195});
  // At a radius of 0.5, the gain is 1 - 0.2 * 0.25.
  expect_pair(lens_with(LensModel::kStandard, {-0.2}), {0.3, 0.4, 1}, {868, 711.6});
  expect_pair(lens_with(LensModel::kFisheye, {}), {1, 0, 1}, {640 + 200 * std::numbers::pi, 400});
}

TEST(Projector, GivesNothingBehindTheCamera) {
  const Projector projector(lens_with(LensModel::kStandard, {}));
  EXPECT_FALSE(projector.project({0.1, 0.1, -1}));
  EXPECT_FALSE(projector.project({0, 0, 0}));
}

TEST(Projector, GivesNothingPastAFold) {
  // This model turns back at a radius of 0.913, which lands 487 pixels from the middle.
  const Projector projector(lens_with(LensModel::kStandard, {-0.4}));
  EXPECT_NEAR(projector.project({0.9, 0, 1}).value().x, 1126.72, 1e-9);
  EXPECT_FALSE(projector.project({0.93, 0, 1}));
  EXPECT_TRUE(projector.unproject({1120, 400}));
  EXPECT_FALSE(projector.unproject({1130, 400}));
}

TEST(Projector, RefusesWhatIsNoNumberAndNoLens) {
  const Projector projector(lens_with(LensModel::kStandard, {-0.2}));
  for (const double bad : {std::nan(""), std::numeric_limits<double>::infinity()}) {
    EXPECT_FALSE(projector.project({bad, 0, 1}));
    EXPECT_FALSE(projector.unproject({bad, 0}));
  }
  EXPECT_THROW(Projector(Lens{}), InputError);
}

}  // namespace
}  // namespace tagd
