#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "detect/core/gray.h"
#include "detect/core/lens.h"
#include "detect/families/family_table.h"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"

namespace tagd {
namespace {

RandomSceneOptions with_sensor(const Sensor& sensor) {
  return {.width = 960, .height = 640, .min_side_px = 60, .max_side_px = 110, .sensor = sensor};
}

constexpr Sensor kUsualSensor{.blur_sigma_px = 0.7, .noise_sigma_levels = 2};

float sample(const GrayView& view, Vec2 at) {
  constexpr float kHalfStepPx = 0.5F / 256;
  return static_cast<float>(view.sample_x16(view.tap(at + Vec2{kHalfStepPx, kHalfStepPx}))) / 16;
}

/// Replaces each level with change(level, x, y).
template <typename Change>
void retouch(GrayImage& image, Change change) {
  const GrayImage before = image;
  image = paint(image.width, image.height,
                [&](int x, int y) { return std::lround(change(before.row(y)[x], x, y)); });
}

/// From the nearest tag's centre, along a slanted direction.
double distance_across(const std::vector<Detection>& tags, int x, int y) {
  const Point center = std::ranges::min(tags, {}, [=](const Detection& tag) {
                         return squared(tag.center.x - x) + squared(tag.center.y - y);
                       }).center;
  return 0.8 * (x - center.x) + 0.6 * (y - center.y);
}

class HardScenes : public BackendTest {
 protected:
  static std::vector<Detection> expect_found(const RenderedFrame& frame, double median_px,
                                             const DetectorOptions& options = {}) {
    std::vector<Detection> found = make_detector(options).detect(view_of(frame.image)).detections;
    EXPECT_EQ(names(found), names(frame.truth));
    const std::vector<double> errors = corner_errors_px(frame.truth, found);
    EXPECT_LE(errors.at(errors.size() / 2), median_px);
    return found;
  }
};

TEST_P(HardScenes, AToneCurveDoesNotShrinkTags) {
  expect_found(
      random_frame(with_sensor({.blur_sigma_px = 1, .noise_sigma_levels = 0.5, .gamma = 2.2}), 1),
      0.03);
}

TEST_P(HardScenes, NorDoesClipping) {
  expect_found(
      random_frame(
          with_sensor({.blur_sigma_px = 0.8, .exposure = 3, .noise_sigma_levels = 1, .gamma = 2.2}),
          2),
      0.05);
}

TEST_P(HardScenes, DimLight) {
  expect_found(
      random_frame(with_sensor({.blur_sigma_px = 0.7, .exposure = 0.07, .noise_sigma_levels = 2.5}),
                   3),
      0.12);
}

TEST_P(HardScenes, AShadowsEdgeAcrossEachTag) {
  RenderedFrame frame = random_frame(with_sensor(kUsualSensor), 4);
  retouch(frame.image, [&](int level, int x, int y) {
    return level * (0.65 + 0.35 * std::tanh(distance_across(frame.truth, x, y) / 3));
  });
  expect_found(frame, 0.08);
}

TEST_P(HardScenes, ACableAcrossEachTag) {
  for (const int cable_level : {20, 110, 220}) {
    RandomSceneOptions options = with_sensor(kUsualSensor);
    options.min_side_px = 90;
    options.max_tilt_deg = 25;
    RenderedFrame frame = random_frame(options, 5);
    retouch(frame.image, [&](int level, int x, int y) {
      return std::abs(distance_across(frame.truth, x, y) - 4) < 1.25 ? cable_level : level;
    });
    expect_found(frame, 0.05);
  }
}

TEST_P(HardScenes, AStreak) {
  RenderedFrame frame = random_frame(with_sensor(kUsualSensor), 6);
  const GrayImage still = frame.image;
  const GrayView view{still.pixels.data(), still.width, still.width, still.height};
  retouch(frame.image, [&](int, int x, int y) {
    float sum = 0;
    for (int step = -4; step <= 4; ++step) {
      sum += sample(view, Vec2{static_cast<float>(x), static_cast<float>(y)} +
                              Vec2{0.8F, 0.6F} * static_cast<float>(step));
    }
    return sum / 9;
  });
  expect_found(frame, 0.1);
}

TEST_P(HardScenes, ALensThatBendsEdges) {
  for (const LensModel model : {LensModel::kStandard, LensModel::kFisheye}) {
    const Lens lens{960, 640, model, 600,
                    600, 480, 320,   {model == LensModel::kStandard ? -0.28 : 0, 0.09}};
    const LensMap<double> map(lens);
    RenderedFrame frame = random_frame(with_sensor(kUsualSensor), 7);
    const GrayImage straight = frame.image;
    const GrayView view{straight.pixels.data(), straight.width, straight.width, straight.height};
    retouch(frame.image, [&](int, int x, int y) {
      LensMap<double>::Vector ray{};
      map.unproject({static_cast<double>(x), static_cast<double>(y)}, ray);
      return sample(view, {static_cast<float>(ray.x * lens.fx + lens.cx),
                           static_cast<float>(ray.y * lens.fy + lens.cy)});
    });
    for (Detection& tag : frame.truth) {
      for (Point& at : tag.corners) {
        const auto [x, y] = map.project({(at.x - lens.cx) / lens.fx, (at.y - lens.cy) / lens.fy});
        at = {x, y};
      }
    }
    expect_found(frame, 0.03, {.lens = lens});
  }
}

TEST_P(HardScenes, ACalibrationBoardWithSquaresAtTheTagsCorners) {
  constexpr int kCellPx = 6;
  constexpr int kPitchPx = 13 * kCellPx;
  RenderedFrame frame{GrayImage::filled(5 * kPitchPx, 4 * kPitchPx, 255), {}};
  for (int id = 0; id < 12; ++id) {
    frame.truth.push_back(paste_tag(frame.image, Family::kTag36h11Border2, id,
                                    3 * kCellPx + id % 4 * kPitchPx,
                                    3 * kCellPx + id / 4 * kPitchPx, kCellPx));
  }
  const auto in_gap = [](int at) { return (at + 11 * kCellPx) % kPitchPx < 3 * kCellPx; };
  retouch(frame.image, [&](int level, int x, int y) { return in_gap(x) && in_gap(y) ? 0 : level; });
  LightImage light = LightImage::filled(frame.image.width, frame.image.height, 0);
  std::ranges::transform(frame.image.pixels, light.pixels.begin(),
                         [](int level) { return level == 0 ? 0.06F : 0.85F; });
  frame.image = expose(light, kUsualSensor, 8);
  expect_found(frame, 0.05, {.families = {Family::kTag36h11Border2}});
}

TEST_P(HardScenes, AMirrorImageOfAnyTagIsNoTag) {
  GrayImage image = GrayImage::filled(25 * 48, 24 * 48, 255);
  for (int id = 0; id < std::ssize(family_table(Family::kTag36h11).codes); ++id) {
    paste_tag(image, Family::kTag36h11, id, id % 25 * 48, id / 25 * 48, 4);
  }
  for (int y = 0; y < image.height; ++y) std::ranges::reverse(image.row(y));
  Detector detector = make_detector({.mode = Mode::kFast, .max_hamming = 3});
  EXPECT_THAT(detector.detect(view_of(image)).detections, testing::IsEmpty());
}

TEST_P(HardScenes, UncertaintyMatchesTheErrors) {
  for (const Mode mode : {Mode::kBest, Mode::kFast}) {
    for (const double noise_levels : {2.0, 10.0}) {
      const RenderedFrame frame =
          random_frame({.tag_count = 30, .max_side_px = 80, .sensor = {0.8, 1, noise_levels}}, 9);
      const std::vector<Detection> found = expect_found(frame, 0.15, {.mode = mode});
      double squares = 0;
      for (const Detection& tag : found) {
        for (const double error : corner_errors_px(frame.truth, {&tag, 1}))
          squares += squared(error / tag.corner_sigma_px);
        EXPECT_FALSE(tag.covered || tag.cut_off);
      }
      // This blur is exactly Gaussian, so the allowance for its shape is spare where noise is low.
      const double error_over_sigma = std::sqrt(squares / (8 * 30));
      EXPECT_GT(error_over_sigma, noise_levels < 5 ? 0.4 : 0.6) << noise_levels;
      EXPECT_LT(error_over_sigma, 1.5) << noise_levels;
    }
  }
}

TEST_P(HardScenes, ATagThatSlidesOutOfSightIsRightOrFlagged) {
  Detector detector = make_detector();
  int flagged = 0;
  const auto expect_right_or_flagged = [&](const GrayImage& image, const Detection& truth) {
    for (const Detection& tag : detector.detect(view_of(image)).detections) {
      const bool flag = tag.covered || tag.cut_off;
      flagged += static_cast<int>(flag);
      ASSERT_EQ(tag.id, truth.id);
      EXPECT_TRUE(flag || corner_errors_px({&truth, 1}, {&tag, 1}).back() <= 1);
    }
  };
  for (int seed = 0; seed < 4; ++seed) {
    const RenderedFrame frame = random_frame(
        {.width = 200, .height = 200, .tag_count = 1, .max_side_px = 90, .clutter_count = 5}, seed);
    const Detection& truth = frame.truth[0];
    const int right = static_cast<int>(std::ranges::max(truth.corners, {}, &Point::x).x);
    for (int edge = right + 5; edge > right - 30; --edge) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", hidden from column " << edge);
      expect_right_or_flagged(paint(edge, 200, [&](int x, int y) { return frame.image.row(y)[x]; }),
                              truth);
      for (const int level : {15, 110, 215}) {
        expect_right_or_flagged(
            paint(200, 200, [&](int x, int y) { return x < edge ? frame.image.row(y)[x] : level; }),
            truth);
      }
    }
  }
  EXPECT_GT(flagged, 20);
}

TAGD_ON_BOTH_BACKENDS(HardScenes);

}  // namespace
}  // namespace tagd
