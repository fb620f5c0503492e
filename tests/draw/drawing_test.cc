#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "draw/annotate.h"
#include "draw/coverage.h"
#include "draw/random.h"
#include "draw/sensor.h"

namespace tagd {
namespace {

double covered_area(const Quadrangle& shape, int width, int height) {
  const Coverage coverage = measure_coverage({&shape, 1}, width, height);
  return std::accumulate(coverage.shares.pixels.begin(), coverage.shares.pixels.end(), 0.0);
}

TEST(Random, DrawsThePublishedSequenceOfSplitMix64) {
  Random random(0);
  EXPECT_EQ(random.bits(), 0xe220a8397b1dcdaf);
  EXPECT_EQ(random.bits(), 0x6e789e6aa1b965f4);
}

TEST(Coverage, AddsUpToTheAreaOfAnyShape) {
  Random random(1);
  const auto near = [&](double x, double y) {
    return Point{x + random.uniform(-9, 9), y + random.uniform(-9, 9)};
  };
  for (int i = 0; i < 100; ++i) {
    const Quadrangle shape = {near(10, 50), near(50, 50), near(50, 10), near(10, 10)};
    const auto [a, b, c, d] = shape;
    const double area = std::abs((c.x - a.x) * (d.y - b.y) - (c.y - a.y) * (d.x - b.x)) / 2;
    EXPECT_NEAR(covered_area(shape, 64, 64), area, 0.01);
  }
}

TEST(Coverage, CountsOnlyWhatIsInTheFrame) {
  // A diamond around the frame's top left corner has a quarter inside.
  EXPECT_NEAR(covered_area({{{-0.5, 9.5}, {9.5, -0.5}, {-0.5, -10.5}, {-10.5, -0.5}}}, 20, 20), 50,
              1e-3);
  EXPECT_NEAR(covered_area({{{0, 1e9}, {1e9, 0}, {0, -1e9}, {-1e9, 0}}}, 20, 10), 200, 1e-3);
  EXPECT_EQ(covered_area({{{30, 5}, {35, 5}, {35, 0}, {30, 0}}}, 20, 10), 0);
}

TEST(Sensor, AppliesExposureAndThenGamma) {
  const LightImage light = LightImage::filled(4, 4, 0.5F);
  EXPECT_EQ(expose(light, {.exposure = 0.4}, 0).pixels[0], 51);
  EXPECT_EQ(expose(light, {.exposure = 0.32, .gamma = 2}, 0).pixels[0], 102);
  EXPECT_EQ(expose(light, {.exposure = 9}, 0).pixels[0], 255);
}

TEST(Sensor, SpreadsAPointAsAGaussian) {
  LightImage light = LightImage::filled(21, 21, 0);
  light.row(10)[10] = 20;
  const GrayImage image = expose(light, {.blur_sigma_px = 2}, 0);
  const double peak = 255 * 20 / (2 * M_PI * 4);
  EXPECT_NEAR(image.row(10)[10], peak, 1);
  EXPECT_NEAR(image.row(10)[12], peak * std::exp(-0.5), 1);
  EXPECT_NEAR(image.row(8)[8], peak * std::exp(-1), 1);
}

TEST(Sensor, AddsNoiseOfTheStatedDeviation) {
  const GrayImage image = expose(LightImage::filled(200, 200, 0.4F), {.noise_sigma_levels = 5}, 1);
  double squares = 0;
  for (const int pixel : image.pixels) squares += (pixel - 102) * (pixel - 102);
  EXPECT_NEAR(std::sqrt(squares / (200 * 200)), 5, 0.1);
}

Detection square_tag(int id) {
  return {
      .id = id, .center = {100, 100}, .corners = {{{20, 180}, {180, 180}, {180, 20}, {20, 20}}}};
}

RgbImage annotated(const Detection& tag) {
  return annotate(view_of(GrayImage::filled(200, 200, 90)), {&tag, 1});
}

TEST(Annotate, OutlinesATagAndMarksItsBottom) {
  const RgbImage picture = annotated(square_tag(7));
  EXPECT_EQ(picture.row(20)[100], kOutlineColor);
  EXPECT_EQ(picture.row(180)[100], kBottomEdgeColor);
  EXPECT_EQ(picture.row(5)[5], (Rgb{90, 90, 90}));
  EXPECT_GT(std::ranges::count(picture.pixels, kIdColor), 100);
}

TEST(Annotate, DrawsATagsAxesThroughTheLens) {
  RgbImage picture = RgbImage::filled(200, 200, {});
  const Lens lens = {200, 200, LensModel::kStandard, 200, 200, 100, 100};
  draw_axes(picture, lens, {.translation_m = {-0.25, 0, 1}}, 0.5);
  EXPECT_EQ(picture.row(100)[120], kAxisColors[0]);
  EXPECT_EQ(picture.row(160)[50], kAxisColors[1]);
  EXPECT_EQ(picture.row(100)[60], kAxisColors[2]);
}

TEST(Annotate, WritesEachDigitDifferently) {
  for (int id = 1; id < 10; ++id) {
    for (int other = 0; other < id; ++other) {
      EXPECT_FALSE(annotated(square_tag(id)) == annotated(square_tag(other)));
    }
  }
}

TEST(Annotate, ShowsTheTopBitsOfADeepFrame) {
  const std::vector<std::uint16_t> words(64, 0x0ab0);
  const FrameView frame = {words.data(), 8, 8, 0, PixelFormat::kGray16, 12};
  EXPECT_EQ(annotate(frame, {}).pixels.back(), (Rgb{0xab, 0xab, 0xab}));
}

}  // namespace
}  // namespace tagd
