#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "detect/families/family_table.h"
#include "draw/random_scene.h"
#include "draw/sim_world.h"
#include "tagd/error.h"

namespace tagd {
namespace {

TEST(Scene, PutsPixelCentresAtWholeNumbers) {
  const SceneTag tag = {.corners = {{{10, 49.5}, {50.25, 49.5}, {50.25, 9.5}, {10, 9.5}}},
                        .paper_light = 0.8F,
                        .ink_light = 0};
  const GrayImage image = render({.width = 60, .height = 60, .tags = {tag}}).image;
  EXPECT_EQ(image.row(30)[10], 102);  // Half on the paper.
  EXPECT_EQ(image.row(30)[50], 51);   // A quarter.
  EXPECT_EQ(image.row(9)[30], 204);
  EXPECT_EQ(image.row(10)[30], 0);
}

TEST(Scene, ShowsEveryCellOfEveryFamilyWhereTheTruthSays) {
  const auto families = all_families();
  const RenderedFrame frame = random_frame({.families = {families.begin(), families.end()},
                                            .tag_count = static_cast<int>(families.size()),
                                            .min_side_px = 80},
                                           3);
  ASSERT_EQ(frame.truth.size(), families.size());
  for (const Detection& tag : frame.truth) {
    const FamilyTable& table = family_table(tag.family);
    const std::vector<std::uint8_t> bitmap = tag_bitmap(tag.family, tag.id);
    const double first = (table.border_cells - table.total_cells + 1) / 2.0;
    for (int cell = 0; cell < std::ssize(bitmap); ++cell) {
      const auto [row, column] = std::div(cell, table.total_cells);
      const Point middle =
          SquareMap(tag.corners)
              .at((first + column) / table.border_cells, (first + row) / table.border_cells);
      const int pixel =
          frame.image.row(static_cast<int>(std::lround(middle.y)))[std::lround(middle.x)];
      EXPECT_EQ(pixel > 116, bitmap[cell] != 0) << table.name << ", cell " << cell;
    }
  }
}

TEST(Scene, LeavesACutTagOutOfTheTruth) {
  const SceneTag cut = {.corners = {{{-5, 40}, {30, 40}, {30, 5}, {-5, 5}}}};
  EXPECT_TRUE(render({.width = 60, .height = 60, .tags = {cut}}).truth.empty());
}

TEST(Scene, RefusesCornersThatNoCameraSees) {
  const SceneTag crossed = {.corners = {{{5, 40}, {40, 5}, {40, 40}, {5, 5}}}};
  EXPECT_THROW(render({.width = 60, .height = 60, .tags = {crossed}}), InputError);
}

TEST(PinholeCamera, ProjectsCornersFromTheBottomLeft) {
  const PinholeCamera camera = {.focal_px = 100, .principal_point = {50, 40}};
  const Quadrangle expected = {{{45, 45}, {55, 45}, {55, 35}, {45, 35}}};
  EXPECT_EQ(camera.project_square(RigidTransform::shift({0, 0, 10}), 1), expected);
}

TEST(PinholeCamera, SeesNeitherTheBackOfASquareNorBehindItself) {
  const PinholeCamera camera = PinholeCamera::centered(100, 80, 70);
  const RigidTransform about_face = RigidTransform::turn({0, 1, 0}, M_PI);
  EXPECT_FALSE(camera.project_square(RigidTransform::shift({0, 0, 2}) * about_face, 1));
  EXPECT_FALSE(camera.project_square(RigidTransform::shift({0, 0, -2}) * about_face, 1));
}

TEST(SquareMap, AgreesWithTheCamera) {
  const PinholeCamera camera = PinholeCamera::centered(640, 480, 70);
  const RigidTransform pose =
      RigidTransform::shift({0.3, -0.2, 3}) * RigidTransform::turn({0.6, 0.8, 0}, 0.9);
  const Quadrangle expected = camera.project_square(pose, 2).value();
  const Quadrangle grown =
      SquareMap(camera.project_square(pose, 1).value()).rectangle(-0.5, -0.5, 1.5, 1.5);
  for (int i = 0; i < 4; ++i) {
    EXPECT_NEAR(grown[i].x, expected[i].x, 1e-9);
    EXPECT_NEAR(grown[i].y, expected[i].y, 1e-9);
  }
}

TEST(RandomScene, DependsOnlyOnTheSeed) {
  EXPECT_TRUE(random_frame({}, 5).image == random_frame({}, 5).image);
  EXPECT_FALSE(random_frame({}, 5).image == random_frame({}, 6).image);
}

TEST(RandomScene, HoldsFiveHundredDifferentTagsIn4k) {
  const RenderedFrame frame = random_frame(
      {.width = 3840, .height = 2160, .tag_count = 500, .min_side_px = 30, .max_side_px = 80}, 1);
  std::set<int> ids;
  for (const Detection& tag : frame.truth) ids.insert(tag.id);
  EXPECT_EQ(ids.size(), 500);
}

TEST(RandomScene, LetsNoSheetHideAnother) {
  Scene scene = random_scene({.tag_count = 50}, 2);
  const GrayImage image = render(scene).image;
  std::ranges::reverse(scene.tags);
  const auto is_close = [](int a, int b) { return std::abs(a - b) <= 1; };
  EXPECT_TRUE(std::ranges::equal(render(scene).image.pixels, image.pixels, is_close));
}

TEST(RandomScene, RefusesWhatCannotBeDone) {
  EXPECT_THROW(random_scene({.width = 100, .height = 100, .tag_count = 9}, 1), InputError);
  EXPECT_THROW(random_scene({.families = {Family::kTag16h5}, .tag_count = 31}, 1), InputError);
}

TEST(SimWorld, KeepsTagsInViewAndPassesThemAll) {
  const std::array families = {Family::kTag36h11};
  const SimWorld world(families);
  std::set<int> ids;
  for (int time_s = 0; time_s < 40; ++time_s) {
    const std::vector<Detection> truth = render(world.scene_at(time_s)).truth;
    EXPECT_GE(truth.size(), 2) << "at " << time_s << " s";
    for (const Detection& tag : truth) ids.insert(tag.id);
  }
  EXPECT_EQ(ids.size(), 24);
}

}  // namespace
}  // namespace tagd
