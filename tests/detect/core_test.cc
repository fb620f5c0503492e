#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "detect/backend/host_find_index.h"
#include "detect/core/cluster.h"
#include "detect/core/index_point.h"
#include "detect/core/line_fit.h"
#include "detect/core/quad_boundary_point.h"
#include "detect/core/threshold.h"
#include "draw/random.h"

namespace tagd {
namespace {

constexpr int kLastPx = kMaxFrameSidePx - 1;

/// The cracks around a black rectangle of pixels, or a white one.
ClusterSums rectangle(int left, int top, int width, int height, bool white = false) {
  ClusterSums sums;
  sums.add({left, top - 1, Crack::gradient_of(true, !white)}, width);
  sums.add({left, top + height - 1, Crack::gradient_of(true, white)}, width);
  for (int y = top; y < top + height; ++y) {
    sums.add({left - 1, y, Crack::gradient_of(false, !white)});
    sums.add({left + width - 1, y, Crack::gradient_of(false, white)});
  }
  return sums;
}

TEST(QuadBoundaryPoint, HoldsEveryCrackOfTheLastTile) {
  constexpr int kLastTile = kLastPx / kTileSidePx;
  for (int pixel = 0; pixel < kTilePx; ++pixel) {
    for (const Gradient gradient :
         {Gradient::kRight, Gradient::kLeft, Gradient::kDown, Gradient::kUp}) {
      const int x = pixel % kTileSidePx;
      const int y = pixel / kTileSidePx;
      const Crack expected{kLastTile * kTileSidePx + x, kLastTile * kTileSidePx + y, gradient};
      ASSERT_EQ(CrackSite::of({x, y, gradient}).crack(kLastTile, kLastTile), expected);
    }
  }
}

TEST(QuadBoundaryPoint, KeepsTheLargestBlobNumbersApart) {
  constexpr int kBits = QuadBoundaryPoint::kMaxBlobBits;
  constexpr int kLargest = (1 << kBits) - 1;
  EXPECT_EQ(QuadBoundaryPoint::of(kLargest, 0, kBits, {}).blob_pair, 0xff00);
  EXPECT_EQ(QuadBoundaryPoint::of(0, kLargest, kBits, {}).blob_pair, 0x00ff);
  EXPECT_EQ(QuadBoundaryPoint::of(5, 3, 2, {}).blob_pair, 0b10111);
}

TEST(IndexPoint, ReachesTheCornersOfTheLargestFrame) {
  const Outline outline(0, rectangle(1, 1, kLastPx - 1, kLastPx - 1));
  const IndexPoint first = IndexPoint::unordered({0, 1, Gradient::kLeft}, outline);
  const IndexPoint last =
      IndexPoint::unordered({kLastPx - 1, kLastPx - 1, Gradient::kDown}, outline);
  EXPECT_EQ(first, (IndexPoint{.y = 2 - kLastPx, .x = 1 - kLastPx, .angle = 0}));
  EXPECT_EQ(last, (IndexPoint{.y = kLastPx - 1, .x = kLastPx - 2, .angle = 0}));
}

TEST(IndexPoint, AngleRisesClockwiseAtEveryRadius) {
  for (const double radius : {300.0, 8192.0}) {
    int previous = -1;
    for (int degrees = 1; degrees < 360; ++degrees) {
      const double radians = degrees * std::numbers::pi / 180;
      const int angle = pseudo_angle(static_cast<int>(-radius * std::cos(radians)),
                                     static_cast<int>(-radius * std::sin(radians)));
      ASSERT_GT(angle, previous) << degrees;
      previous = angle;
    }
  }
}

TEST(ClusterSums, GiveTheSignedAreaAnywhereInTheLargestFrame) {
  EXPECT_EQ(rectangle(8000, 8100, 7, 9).signed_area_x4(), 4 * 63);
  EXPECT_EQ(rectangle(1, 1, 8190, 8190, true).signed_area_x4(), -4 * 8190 * 8190);
}

TEST(ClusterFilter, PassesSquaresOfTheWantedPolarityOnly) {
  constexpr Polarities kNormal{.normal = true, .reversed = false};
  EXPECT_TRUE(may_be_tag(rectangle(5, 5, 5, 5), kNormal));
  EXPECT_TRUE(may_be_tag(rectangle(1, 1, 8190, 8190), kNormal));
  EXPECT_FALSE(may_be_tag(rectangle(5, 5, 20, 20, true), kNormal));
  EXPECT_FALSE(may_be_tag(rectangle(5, 5, 4, 4), kNormal));
  EXPECT_FALSE(may_be_tag(rectangle(5, 5, 200, 2), kNormal));
}

TEST(Outline, ThinsEveryLengthToFitItsBuffer) {
  for (int side = 33; side < kLastPx; side += 1 + side / 16) {
    const Outline outline(0, rectangle(1, 1, side, side));
    int kept = 0;
    for (int at = 1; at <= side; ++at)
      kept += 4 * static_cast<int>(outline.keeps({at, 0, Gradient::kUp}));
    ASSERT_NEAR(kept, kThinnedPoints, 4) << side;
  }
}

TEST(ContrastFloor, FollowsTheQuietestQuarter) {
  const auto floor = [](std::array<int, kRangeBins> patches) {
    return contrast_floor(count_quiet_ranges(patches), ViewContrast::kDifference);
  };
  EXPECT_EQ(floor({100}), 5);
  EXPECT_EQ(floor({0, 0, 0, 10, 20, 30, 40}), 8);
  std::array<int, kRangeBins> all_texture{};
  all_texture.back() = 100;
  EXPECT_EQ(floor(all_texture), 30);
}

TEST(LineFit, RecoversRandomLinesFarFromTheOrigin) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int step_x = random.below(21) - 10;
    const int step_y = 1 + random.below(10);
    const int x = 7000 + random.below(500);
    Moments sums{};
    for (int i = 0; i < 40; ++i) sums.add(x + i * step_x, -8000 + i * step_y, 1 + random.below(3));
    const LineFit fit(sums);
    const Vec2 step{static_cast<float>(step_x), static_cast<float>(step_y)};
    const Line line = fit.line();
    ASSERT_LT(fit.mean_squared_error(), 0.01);
    ASSERT_NEAR(cross(line.direction, step) / (length(line.direction) * length(step)), 0, 1e-6);
    ASSERT_NEAR(cross(line.point - Vec2{static_cast<float>(x), -8000}, step) / length(step), 0,
                0.01);
  }
}

TEST(LineFit, ReportsTheMeanSquaredDistance) {
  Moments sums{};
  for (int x = 0; x < 50; ++x) {
    sums.add(x, 3, 1);
    sums.add(x, -3, 1);
  }
  EXPECT_NEAR(LineFit(sums).mean_squared_error(), 9, 1e-3);
}

TEST(Homography, TakesTheUnitSquareToTheCorners) {
  const Corners corners = {{{8010, 20}, {8130, 35}, {8100, 150}, {8025, 90}}};
  const Homography map(corners);
  const Corners unit = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  for (int i = 0; i < 4; ++i) {
    EXPECT_LT(length(map(unit[i]) - corners[i]), 1e-3);
    EXPECT_LT(length(map.inverse(corners[i]) - unit[i]), 1e-5);
  }
  EXPECT_LT(length(map({0.5, 0.5}) - center(corners)), 2e-3);
}

TEST(Quad, IsProperOnlyIfConvexClockwiseAndFinite) {
  EXPECT_TRUE(is_proper_quad({{{0, 0}, {9, 0}, {9, 9}, {0, 9}}}));
  EXPECT_FALSE(is_proper_quad({{{0, 0}, {0, 9}, {9, 9}, {9, 0}}}));
  EXPECT_FALSE(is_proper_quad({{{0, 0}, {9, 0}, {2, 2}, {0, 9}}}));
  EXPECT_FALSE(is_proper_quad({{{0, 0}, {9, 0}, {NAN, 9}, {0, 9}}}));
  EXPECT_FALSE(is_proper_quad({{{0, 0}, {9, 0}, {INFINITY, INFINITY}, {0, 9}}}));
}

TEST(FindIndex, GivesWhatALookAtEveryFindGives) {
  Random random(1);
  const auto any = [&](double low, double high) {
    return static_cast<float>(random.uniform(low, high));
  };
  std::vector<TagFind> finds(400);
  for (std::size_t i = 0; i < finds.size(); ++i) {
    const Vec2 middle{any(-50, kMaxFrameSidePx + 50), any(-50, kMaxFrameSidePx + 50)};
    const Vec2 out = Vec2{any(-1, 1), any(-1, 1)} * std::exp2(any(2, 13));
    const Vec2 aside{-out.y, out.x};
    finds[i].corners = {middle + out, middle + aside, middle - out, middle - aside};
    finds[i].id = static_cast<std::uint16_t>(i);
  }
  HostFindIndex room;
  const FindIndex index = room.file(finds);
  for (const TagFind& find : finds) {
    for (int trial = 0; trial < 20; ++trial) {
      const Vec2 point = Homography(find.corners)({any(-0.2, 1.2), any(-0.2, 1.2)});
      ASSERT_EQ(index.any_over(point, [&](const TagFind& one) { return one.id == find.id; }),
                contains(find.corners, point));
    }
  }
}

}  // namespace
}  // namespace tagd
