// Situations that users of AprilTag detectors have reported.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "detect/families/family_table.h"
#include "draw/random.h"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"

namespace tagd {
namespace {

constexpr Sensor kSensor{.blur_sigma_px = 0.6, .noise_sigma_levels = 1};

Scene four_tags(std::uint64_t seed, double margin_cells = 0) {
  Scene scene = random_scene({.width = 400,
                              .height = 400,
                              .tag_count = 4,
                              .min_side_px = 60,
                              .max_side_px = 80,
                              .max_tilt_deg = 20,
                              .clutter_count = 0,
                              .sensor = kSensor},
                             seed);
  for (SceneTag& tag : scene.tags) tag.margin_cells = margin_cells;
  return scene;
}

/// Strokes like those of letters, in the margin above and below each tag.
Scene lettered(Scene scene) {
  Random random(1);
  for (const SceneTag& tag : scene.tags) {
    const SquareMap map(tag.corners);
    for (int stroke = 0; stroke < 48; ++stroke) {
      const double left = stroke % 24 / 24.0;
      const double top = (stroke < 24 ? -0.115 : 1.015) + random.uniform(0, 0.02);
      scene.covers.push_back(
          {map.rectangle(left, top, left + random.uniform(0.02, 0.035), top + 0.085),
           tag.ink_light});
    }
  }
  return scene;
}

class Reported : public BackendTest {
 protected:
  static std::vector<Detection> detect(const GrayImage& image,
                                       const DetectorOptions& options = {}) {
    return make_detector(options).detect(view_of(image)).detections;
  }

  static void expect_within(double most_px, const RenderedFrame& frame,
                            const DetectorOptions& options = {}) {
    const std::vector<Detection> found = detect(frame.image, options);
    ASSERT_EQ(names(found), names(frame.truth));
    EXPECT_LE(corner_errors_px(frame.truth, found).back(), most_px);
  }
};

TEST_P(Reported, ADarkTagAgainstAWindow) {
  Scene scene = random_scene({.width = 200,
                              .height = 200,
                              .tag_count = 4,
                              .min_side_px = 28,
                              .max_side_px = 36,
                              .max_tilt_deg = 20,
                              .clutter_count = 0,
                              .sensor = kSensor},
                             1);
  scene.background_light = 1;
  for (SceneTag& tag : scene.tags) {
    tag.margin_cells = 0;
    tag.ink_light = 0.08F;
    tag.paper_light = 0.24F;
  }
  expect_within(1, render(scene));
}

TEST_P(Reported, AMarginOfOnePixelOnBlack) {
  std::vector<double> errors_px;
  for (int seed = 0; seed < 8; ++seed) {
    Scene scene = four_tags(seed, -0.875);
    scene.background_light = 0.06F;
    const RenderedFrame frame = render(scene);
    std::ranges::copy(corner_errors_px(frame.truth, detect(frame.image)),
                      std::back_inserter(errors_px));
  }
  EXPECT_GE(errors_px.size(), 4 * 29);
  EXPECT_THAT(errors_px, testing::Each(testing::Lt(1)));
}

TEST_P(Reported, TextInTheMargin) {
  for (int seed = 0; seed < 3; ++seed) {
    const RenderedFrame frame = render(lettered(four_tags(seed)));
    expect_within(0.5, frame);
    for (const Detection& tag : detect(frame.image, {.mode = Mode::kFast}))
      EXPECT_LT(corner_errors_px(frame.truth, {&tag, 1}).back(), 2);
  }
}

TEST_P(Reported, FastMarksASideThatSomethingDarkExtends) {
  Scene scene = four_tags(4, 1);
  for (const SceneTag& tag : scene.tags)
    scene.covers.push_back({SquareMap(tag.corners).rectangle(0, 0.99, 1, 1.055), tag.ink_light});
  EXPECT_THAT(detect(render(scene).image, {.mode = Mode::kFast}),
              testing::AllOf(testing::SizeIs(testing::Gt(1)),
                             testing::Each(testing::Field(&Detection::covered, true))));
}

TEST_P(Reported, KalibrsTagsAreNotPlainOnes) {
  Scene scene = four_tags(5, 1);
  for (SceneTag& tag : scene.tags) tag.family = Family::kTag36h11Border2;
  for (const double blur_px : {0.6, 1.5}) {
    scene.sensor = {.blur_sigma_px = blur_px, .noise_sigma_levels = 1, .gamma = 2.2};
    EXPECT_THAT(detect(render(scene).image), testing::IsEmpty());
  }
}

TEST_P(Reported, PerfectlySharpTags) {
  RenderedFrame frame{GrayImage::filled(520, 390, 255), {}};
  for (int i = 0; i < 12; ++i)
    frame.truth.push_back(paste_tag(frame.image, Family::kTag36h11, 17 * i, i % 4 * 130 + i % 3,
                                    i / 4 * 130 + i % 5, 10));
  expect_within(0.01, frame);
}

TEST_P(Reported, APublishedImageWithOnePixelForEachCell) {
  for (const Family family :
       {Family::kTag36h11, Family::kTagStandard41h12, Family::kTagStandard52h13}) {
    const int side = family_table(family).total_cells;
    for (int id = 0; id < 500; id += 50) {
      const GrayImage image{side, side, tag_bitmap(family, id)};
      EXPECT_THAT(detect(image, {.families = {family}}),
                  testing::ElementsAre(testing::Field(&Detection::id, id)))
          << family_name(family) << id;
    }
  }
}

TEST_P(Reported, ATagRoundAVial) {
  constexpr double kCellPx = 11;
  constexpr double kRadiusCells = 3.9;
  constexpr double kTiltRad = 0.35;
  for (const int id : {3, 150, 514}) {
    const std::vector<std::uint8_t> cells = tag_bitmap(Family::kTag36h11, id);
    LightImage light = LightImage::filled(200, 200, 0.3F);
    for (int y = 0; y < 200; ++y) {
      for (int x = 0; x < 200; ++x) {
        const double angle_rad =
            std::asin(std::clamp((x - 100.3) / kCellPx / kRadiusCells, -1.0, 1.0));
        const double u = 5 + kRadiusCells * angle_rad;
        const double v =
            5 + ((y - 90) / kCellPx - kRadiusCells * std::cos(angle_rad) * std::sin(kTiltRad)) /
                    std::cos(kTiltRad);
        if (std::min(u, v) < 0 || std::max(u, v) >= 10) continue;
        light.row(y)[x] =
            cells[10 * static_cast<int>(v) + static_cast<int>(u)] != 0 ? 0.85F : 0.06F;
      }
    }
    EXPECT_THAT(detect(expose(light, kSensor, 1)),
                testing::ElementsAre(testing::AllOf(testing::Field(&Detection::id, id),
                                                    testing::Field(&Detection::covered, true))));
  }
}

TEST_P(Reported, ATagNearAFisheye) {
  for (const int scale : {1, 6}) {
    const double middle = 160.0 * scale;
    const double focal = 110.0 * scale;
    const Lens lens{320 * scale, 320 * scale, LensModel::kFisheye, focal, focal, middle,
                    middle,      {}};
    const auto at = [&](double x, double y) {
      return Point{middle + focal * x, middle + focal * y};
    };
    expect_within(
        0.5,
        render({.width = lens.width,
                .height = lens.height,
                .tags = {{.id = 514,
                          .corners = {at(-1.6, 0.2), at(-0.7, 0.8), at(-0.1, -0.1), at(-1, -0.7)}}},
                .sensor = kSensor,
                .lens = lens}),
        {.lens = lens});
  }
}

TEST_P(Reported, ALargeTagSeenNearlyEdgeOn) {
  const SceneTag tag{.id = 294,
                     .corners = {{{240, 640}, {1160, 1400}, {1930, 1600}, {340, 160}}},
                     .margin_cells = 0};
  const RenderedFrame frame =
      render({.width = 2400, .height = 1900, .tags = {tag}, .sensor = kSensor});
  expect_within(0.5, frame);
  expect_within(2, frame, {.mode = Mode::kFast});
}

TAGD_ON_BOTH_BACKENDS(Reported);

}  // namespace
}  // namespace tagd
