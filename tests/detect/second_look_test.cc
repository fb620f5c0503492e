#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "detect/families/codebook.h"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"
#include "tests/support/hard_scene.h"

namespace tagd {
namespace {

using testing::IsEmpty;

class SecondLook : public BackendTest {
 protected:
  /// Of eight frames' 64 tags. Each that is found must be true, and marked if it is far off.
  static int count_found(Hardship hardship, double median_px, const DetectorOptions& options = {}) {
    Detector detector = make_detector(options);
    std::vector<double> errors_px;
    for (int seed = 0; seed < 8; ++seed) {
      const RenderedFrame frame = render(hard_scene(hardship, seed, options.families[0]));
      const std::vector<Detection>& found = detector.detect(view_of(frame.image)).detections;
      EXPECT_THAT(names(found), testing::IsSubsetOf(names(frame.truth)));
      for (const Detection& tag : found) {
        const std::vector<double> own = corner_errors_px(frame.truth, {&tag, 1});
        EXPECT_TRUE(tag.covered || own.back() < 2) << tag.id;
        errors_px.insert(errors_px.end(), own.begin(), own.end());
      }
    }
    std::ranges::sort(errors_px);
    EXPECT_LE(errors_px.at(errors_px.size() / 2), median_px);
    return static_cast<int>(errors_px.size() / 4);
  }
};

TEST_P(SecondLook, FindsHiddenTags) { EXPECT_GE(count_found(Hardship::kHidden, 0.05), 52); }
TEST_P(SecondLook, FindsGlaredTags) { EXPECT_GE(count_found(Hardship::kGlare, 0.25), 54); }
TEST_P(SecondLook, FindsTrimmedTags) { EXPECT_GE(count_found(Hardship::kTrimmed, 0.15), 60); }
TEST_P(SecondLook, FindsStreakedTags) { EXPECT_GE(count_found(Hardship::kStreak, 0.25), 46); }
TEST_P(SecondLook, FindsSoftTags) { EXPECT_GE(count_found(Hardship::kSoft, 0.1), 58); }
TEST_P(SecondLook, FindsTinyTags) { EXPECT_GE(count_found(Hardship::kTiny, 0.05), 54); }
TEST_P(SecondLook, FindsDimTags) { EXPECT_GE(count_found(Hardship::kDim, 0.1), 45); }
TEST_P(SecondLook, FindsTagsBehindACable) { EXPECT_GE(count_found(Hardship::kCable, 0.05), 62); }

TEST_P(SecondLook, FindsTagsOfAFamilyWithBitsOutsideItsBorder) {
  const DetectorOptions options{.families = {Family::kTagStandard41h12}};
  EXPECT_GE(count_found(Hardship::kHidden, 0.1, options), 32);
  EXPECT_GE(count_found(Hardship::kTiny, 0.1, options), 40);
}

// Small enough for compute-sanitizer's racecheck, and yet it runs every step of the kernels.
TEST_P(SecondLook, FindsTagsInSmallFrames) {
  using enum Hardship;
  constexpr int kSidePx = 280;
  Detector detector = make_detector();
  for (const Hardship hardship : {kHidden, kGlare, kStreak, kTiny}) {
    const RenderedFrame frame = render(hard_scene(hardship, 3));
    int found = 0;
    for (const Detection& tag : std::span(frame.truth).first(3)) {
      const auto first = [](double middle, int size) {
        return std::clamp(static_cast<int>(middle) - kSidePx / 2, 0, size - kSidePx);
      };
      const FrameView whole = view_of(frame.image);
      const int skipped_px =
          first(tag.center.y, whole.height) * whole.width + first(tag.center.x, whole.width);
      const FrameView part{.data = static_cast<const std::uint8_t*>(whole.data) + skipped_px,
                           .width = kSidePx,
                           .height = kSidePx,
                           .stride_bytes = static_cast<std::size_t>(whole.width)};
      found += static_cast<int>(
          std::ranges::count(detector.detect(part).detections, tag.id, &Detection::id));
    }
    EXPECT_GE(found, 2) << kHardshipNames[static_cast<int>(hardship)];
  }
}

TEST_P(SecondLook, MarksWhatIsHidden) {
  const RenderedFrame frame = render(hard_scene(Hardship::kHidden, 7));
  EXPECT_THAT(make_detector().detect(view_of(frame.image)).detections,
              testing::AllOf(testing::SizeIs(testing::Gt(4)),
                             testing::Each(testing::Field(&Detection::covered, true))));
}

TEST_P(SecondLook, FindsNothingInNearTags) {
  Detector detector = make_detector();
  for (int frame = 0; frame < 32; ++frame) {
    const GrayImage image = render(near_tag_scene(static_cast<Hardship>(frame % 8), frame)).image;
    EXPECT_THAT(detector.detect(view_of(image)).detections, IsEmpty()) << frame;
  }
}

// In each of these, a pattern with three wrong bits reads as one with two.
TEST_P(SecondLook, AMisprintIsNoTagEvenIfABitIsMisread) {
  using enum Hardship;
  Detector detector = make_detector();
  for (const auto& [hardship, seed] : {std::pair(kTrimmed, 222),
                                       {kTrimmed, 325},
                                       {kSoft, 43},
                                       {kSoft, 90},
                                       {kTiny, 167},
                                       {kTiny, 245},
                                       {kDim, 137}}) {
    const GrayImage image = render(near_tag_scene(hardship, seed)).image;
    EXPECT_THAT(detector.detect(view_of(image)).detections, IsEmpty()) << seed;
  }
}

TEST_P(SecondLook, AFrameStandsAlone) {
  const GrayImage image = render(hard_scene(Hardship::kStreak, 5)).image;
  const std::vector<Detection> alone = make_detector().detect(view_of(image)).detections;
  Detector detector = make_detector({.threads = 3});
  detector.detect(view_of(render(hard_scene(Hardship::kHidden, 5)).image));
  EXPECT_EQ(detector.detect(view_of(image)).detections, alone);
  EXPECT_GT(alone.size(), 3);
}

TAGD_ON_BOTH_BACKENDS(SecondLook);

TEST_F(Agreement, OnHardScenes) {
  DetectorOptions options{
      .families = {Family::kTag36h11, Family::kTag16h5, Family::kTagStandard41h12}};
  for (const double k1 : {0.0, -0.05}) {
    options.lens = Lens{960, 600, LensModel::kStandard, 700, 700, 480, 300, {k1}};
    options.backend = Backend::kCpu;
    Detector cpu(options);
    options.backend = Backend::kCuda;
    Detector gpu(options);
    for (int kind = 0; kind < std::ssize(kHardshipNames); ++kind) {
      const GrayImage image = render(hard_scene(static_cast<Hardship>(kind), 9)).image;
      const std::vector<Detection>& expected = cpu.detect(view_of(image)).detections;
      EXPECT_GT(expected.size(), 3);
      EXPECT_EQ(gpu.detect(view_of(image)).detections, expected) << kHardshipNames[kind];
    }
  }
}

TEST(Erasures, CostNoMoreThanTheBitsThatMayBeCorrected) {
  for (const Family family : all_families()) {
    const FamilyTable& table = family_table(family);
    const int bits = static_cast<int>(table.bit_cells.size());
    for (int max_hamming = 0; max_hamming <= 2; ++max_hamming) {
      const auto [many, few] = affordable_erasures(family, max_hamming);
      if (many < 0) continue;
      const double words = std::ldexp(1, many) + (few < 0 ? 0 : std::ldexp(bits - few + 1, few));
      EXPECT_LE(words * chance_of_match(family, 0),
                std::min(2.5e-5, chance_of_match(family, max_hamming)));
      EXPECT_LT(std::max(many, few + 2), table.min_distance_bits);
    }
  }
  EXPECT_THAT(affordable_erasures(Family::kTag36h11, 2), testing::FieldsAre(8, 3));
  EXPECT_THAT(affordable_erasures(Family::kTag36h11, 0), testing::FieldsAre(0, -1));
  EXPECT_LT(affordable_erasures(Family::kTag16h5, 0).many, 0);
}

}  // namespace
}  // namespace tagd
