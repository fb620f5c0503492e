#include <gmock/gmock.h>

#include "detect/families/family_table.h"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"

namespace tagd {
namespace {

using testing::IsEmpty;

constexpr std::array kModes = {Mode::kFast, Mode::kBest};

class Finding : public BackendTest {
 protected:
  static void expect_whole(Detector& detector, const RenderedFrame& frame,
                           double median_px = 0.06) {
    const std::vector<Detection>& found = detector.detect(view_of(frame.image)).detections;
    ASSERT_EQ(names(found), names(frame.truth));
    const std::vector<double> errors = corner_errors_px(frame.truth, found);
    EXPECT_LE(errors[errors.size() / 2], median_px);
    EXPECT_LE(errors.back(), 10 * median_px);
  }
};

TEST_P(Finding, RandomScenesInBothModes) {
  for (const Mode mode : kModes) {
    Detector detector = make_detector({.mode = mode});
    for (int seed = 0; seed < 4; ++seed) {
      expect_whole(detector, random_frame({.width = 801 + seed, .height = 603 - seed}, seed));
    }
  }
}

TEST_P(Finding, EachFamilyMirroredOrInverted) {
  for (const Family family : all_families()) {
    SCOPED_TRACE(family_name(family));
    RenderedFrame frame = random_frame(
        {.width = 800, .height = 600, .families = {family}, .tag_count = 4, .max_side_px = 70}, 3);
    Detector both = make_detector({.families = {family}, .inverted = true});
    expect_whole(both, frame);
    for (std::uint8_t& level : frame.image.pixels) level = 255 - level;
    expect_whole(both, frame);

    for (int y = 0; y < frame.image.height; ++y) std::ranges::reverse(frame.image.row(y));
    for (Detection& tag : frame.truth) {
      tag.center.x = frame.image.width - 1 - tag.center.x;
      for (Point& corner : tag.corners) corner.x = frame.image.width - 1 - corner.x;
    }
    Detector mirrored = make_detector({.families = {family}, .inverted = true, .mirrored = true});
    expect_whole(mirrored, frame);
  }
}

TEST_P(Finding, EachFamilyAlone) {
  for (const Family family : all_families()) {
    SCOPED_TRACE(family_name(family));
    Detector detector = make_detector({.families = {family}});
    expect_whole(
        detector,
        random_frame(
            {.width = 800, .height = 600, .families = {family}, .tag_count = 4, .max_side_px = 70},
            3));
  }
}

TEST_P(Finding, AllFamiliesAtOnce) {
  const std::vector<Family> families(all_families().begin(), all_families().end());
  Detector detector = make_detector({.families = families});
  expect_whole(detector,
               random_frame({.families = families, .tag_count = 20, .max_side_px = 70}, 4));
}

TEST_P(Finding, EveryScale) {
  const RenderedFrame frame =
      random_frame({.tag_count = 4, .min_side_px = 110, .max_side_px = 160}, 5);
  for (int decimate = 1; decimate <= 4; ++decimate) {
    for (const Mode mode : kModes) {
      Detector detector = make_detector({.mode = mode, .decimate = decimate});
      expect_whole(detector, frame);
    }
  }
}

TEST_P(Finding, SmallTagsInBest) {
  Detector detector = make_detector();
  const RandomSceneOptions far{
      .tag_count = 30, .min_side_px = 17, .max_side_px = 24, .max_tilt_deg = 20};
  expect_whole(detector, random_frame(far, 6), 0.12);
}

TEST_P(Finding, ATagThatFillsTheFrame) {
  GrayImage image = GrayImage::filled(2400, 2400, 255);
  const Detection tag = paste_tag(image, Family::kTag36h11, 586, 0, 0, 200);
  for (const Mode mode : kModes) {
    Detector detector = make_detector({.mode = mode});
    expect_whole(detector, {image, {tag}});
  }
}

TEST_P(Finding, FarModeFindsTagsThatAreTooSmallForFast) {
  const RenderedFrame frame =
      random_frame({.tag_count = 40, .min_side_px = 11, .max_side_px = 12, .max_tilt_deg = 20}, 3);
  const auto found_in = [&](Mode mode) {
    return names(make_detector({.mode = mode}).detect(view_of(frame.image)).detections);
  };
  EXPECT_TRUE(std::ranges::includes(names(frame.truth), found_in(Mode::kFar)));
  EXPECT_GE(found_in(Mode::kFar).size(), found_in(Mode::kFast).size() + 5);
}

TEST_P(Finding, TagsAtTheEndsOfTheLongestSides) {
  Detector detector = make_detector({.mode = Mode::kFast});
  for (const auto& [width, height] :
       {std::pair(kMaxFrameSidePx, 80), std::pair(80, kMaxFrameSidePx)}) {
    GrayImage image = GrayImage::filled(width, height, 90);
    const std::vector<Detection> tags = {
        paste_tag(image, Family::kTag36h11, 1, 0, 0, 6),
        paste_tag(image, Family::kTag36h11, 2, width - 72, height - 72, 6)};
    expect_whole(detector, {image, tags});
  }
}

TEST_P(Finding, ATagPastedIntoNoiseWithoutGrowingABuffer) {
  GrayImage image = noise(960, 540, 7);
  const Detection tag = paste_tag(image, Family::kTag36h11, 42, 400, 200, 9);
  for (const Mode mode : kModes) {
    Detector detector = make_detector({.mode = mode});
    EXPECT_FALSE(detector.detect(view_of(image)).buffers_grew);
    expect_whole(detector, {image, {tag}});
  }
}

TEST_P(Finding, NothingInFramesWithoutTags) {
  for (const Mode mode : kModes) {
    Detector detector = make_detector({.mode = mode});
    for (const GrayImage& image :
         {GrayImage::filled(640, 480, 0), GrayImage::filled(640, 480, 128),
          GrayImage::filled(640, 480, 255), noise(640, 480, 8), checkerboard(640, 480, 1),
          checkerboard(640, 480, 2), spiral(640, 480, 2),
          random_frame({.width = 640, .height = 480, .tag_count = 0}, 9).image, noise(8, 8, 10)}) {
      EXPECT_THAT(detector.detect(view_of(image)).detections, IsEmpty());
    }
  }
}

TEST_P(Finding, EveryTagWhenTheBuffersMustGrow) {
  // Too many clusters, too many candidates, and too many tags.
  for (const auto& [square_px, tag_count] : {std::pair(3, 5), {5, 5}, {500, 63 * 47}}) {
    GrayImage image = square_grid(1280, 960, square_px);
    std::vector<Detection> tags;
    tags.reserve(tag_count);
    for (int i = 0; i < tag_count; ++i) {
      tags.push_back(paste_tag(image, Family::kTag36h11, i % 587, i % 63 * 20, i / 63 * 20, 2));
    }
    Detector detector = make_detector({.mode = Mode::kFast, .decimate = 1});
    const DetectionResult first = detector.detect(view_of(image));
    // The CPU's lists grow as they fill, without a second search.
    EXPECT_EQ(first.buffers_grew, GetParam() == Backend::kCuda) << square_px;
    EXPECT_EQ(names(first.detections), names(tags));
    const DetectionResult& second = detector.detect(view_of(image));
    EXPECT_FALSE(second.buffers_grew);
    EXPECT_EQ(second.detections, first.detections);
  }
}

TEST_P(Finding, CopiesOfOneIdEachOnceAndInOrder) {
  GrayImage image = GrayImage::filled(400, 300, 128);
  const Detection lower = paste_tag(image, Family::kTag36h11, 5, 10, 160, 10);
  const Detection upper = paste_tag(image, Family::kTag36h11, 5, 200, 10, 10);
  const std::vector<Detection> found = make_detector().detect(view_of(image)).detections;
  ASSERT_EQ(found.size(), 2);
  EXPECT_NEAR(found[0].center.y, upper.center.y, 0.05);
  EXPECT_NEAR(found[1].center.y, lower.center.y, 0.05);
  EXPECT_NEAR(found[0].margin, 127.5, 1);
}

TEST_P(Finding, WrongBitsUpToTheLimit) {
  constexpr int kCellPx = 8;
  GrayImage image = GrayImage::filled(120, 120, 128);
  paste_tag(image, Family::kTag36h11, 77, 0, 0, kCellPx);
  for (int wrong = 1; wrong <= 3; ++wrong) {
    const CellPosition cell =
        family_table(Family::kTag36h11).bit_cells[9 * static_cast<std::size_t>(wrong) + 8];
    for (int i = 0; i < kCellPx * kCellPx; ++i) {
      image.row((cell.y + 2) * kCellPx + i / kCellPx)[(cell.x + 2) * kCellPx + i % kCellPx] ^= 255;
    }
    EXPECT_THAT(make_detector({.max_hamming = wrong - 1}).detect(view_of(image)).detections,
                IsEmpty());
    const std::vector<Detection> found =
        make_detector({.max_hamming = wrong}).detect(view_of(image)).detections;
    ASSERT_EQ(found.size(), 1);
    EXPECT_EQ(found[0].id, 77);
    EXPECT_EQ(found[0].hamming, wrong);
  }
}

TAGD_ON_BOTH_BACKENDS(Finding);

TEST_F(Agreement, BothBackEndsGiveTheSameBitsRunAfterRun) {
  const std::vector<Family> families = {Family::kTag36h11, Family::kTagStandard41h12,
                                        Family::kTag25h9};
  for (const Mode mode : kModes) {
    Detector cpu({.backend = Backend::kCpu, .mode = mode, .families = families});
    Detector gpu({.backend = Backend::kCuda, .mode = mode, .families = families});
    for (int seed = 0; seed < 4; ++seed) {
      const RandomSceneOptions hard{
          .families = families,
          .tag_count = 40,
          .min_side_px = 12,
          .max_tilt_deg = 75,
          .sensor = {.blur_sigma_px = 0.8, .noise_sigma_levels = 4, .gamma = 2.2}};
      const GrayImage image = random_frame(hard, seed).image;
      const std::vector<Detection>& expected = cpu.detect(view_of(image)).detections;
      EXPECT_GT(expected.size(), 15);
      for (int run = 0; run < 3; ++run) ASSERT_EQ(gpu.detect(view_of(image)).detections, expected);
    }
  }
}

}  // namespace
}  // namespace tagd
