#include "service/dashboard/picture.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/bytes.h"
#include "draw/sim_world.h"
#include "formats/image/image_readers.h"
#include "formats/image/png_encoder.h"
#include "service/dashboard/picture_quality.h"

namespace tagd {
namespace {

GrayView gray_view(const GrayImage& image) {
  return {image.pixels.data(), image.width, image.width, image.height};
}

GrayImage room(double blur_sigma_px) {
  const std::array families = {Family::kTag36h11};
  Scene scene = SimWorld(families).scene_at(0);
  scene.sensor.blur_sigma_px = blur_sigma_px;
  return render(scene).image;
}

double edge_width_of(const GrayImage& image) {
  return measure_quality(gray_view(image), {}).edge_width_px.value();
}

TEST(Picture, APreviewIsTheMeanOfEachSquare) {
  const GrayImage image = room(2);
  PixelPool pool;
  const Pixels small = decode_jpeg(as_bytes(shrunk_jpeg(gray_view(image), 3)), pool);
  ASSERT_EQ(small.view.width, 426);
  ASSERT_EQ(small.view.height, 266);
  double error = 0;
  for (int y = 0; y < 266; ++y) {
    for (int x = 0; x < 426; ++x) {
      error += std::abs(small.bytes()[y * 426 + x] - gray_view(image).row(3 * y + 1)[3 * x + 1]);
    }
  }
  EXPECT_LT(error / (426 * 266), 1.5);
}

TEST(Picture, EveryShapeOfFrameHasAPreview) {
  const std::vector<std::uint8_t> white(std::size_t{8192} * 8, 255);
  for (const auto& [width, height] : {std::pair(8, 8), {8192, 8}, {8, 8192}}) {
    const GrayView gray = {white.data(), width, width, height};
    EXPECT_THAT(shrunk_jpeg(gray, preview_scale(width, height)), testing::StartsWith("\xFF\xD8"));
    EXPECT_EQ(measure_quality(gray, {}).edge_width_px, std::nullopt);
  }
  EXPECT_EQ(preview_scale(960, 600), 1);
  EXPECT_EQ(preview_scale(961, 600), 2);
}

TEST(Picture, ASnapshotHasTheDetectorsGreyLevels) {
  std::vector<std::uint16_t> words(std::size_t{20} * 8);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = 4 * i;
  std::vector<std::uint8_t> storage;
  const GrayView gray = gray_of({words.data(), 16, 8, 40, PixelFormat::kGray16, 10}, storage);
  PixelPool pool;
  const Pixels frame = decode_png(as_bytes(encode_png(gray)), pool);
  for (int i = 0; i < 16 * 8; ++i) EXPECT_EQ(frame.bytes()[i], i / 16 * 20 + i % 16);
}

TEST(PictureQuality, EdgeWidthFollowsTheBlurAndNotTheExposure) {
  for (const double sigma_px : {0.7, 1.5, 3.0}) {
    GrayImage image = room(sigma_px);
    const double width_px = edge_width_of(image);
    EXPECT_NEAR(width_px, 2.5 * sigma_px, 0.3 + 0.5 * sigma_px);
    for (std::uint8_t& level : image.pixels) level /= 2;
    EXPECT_NEAR(edge_width_of(image), width_px, 0.15 * width_px);
  }
}

TEST(PictureQuality, SeesAStreakInOneDirection) {
  constexpr int kStreakPx = 8;
  GrayImage image = room(0.7);
  for (std::size_t i = 0; i + kStreakPx < image.pixels.size(); ++i) {
    int sum = 0;
    for (int step = 0; step < kStreakPx; ++step) sum += image.pixels[i + step];
    image.pixels[i] = sum / kStreakPx;
  }
  EXPECT_NEAR(edge_width_of(image), kStreakPx, 1.5);
}

TEST(PictureQuality, ALampCountsOnlyOnATagOrWithoutOne) {
  std::vector<std::uint8_t> pixels(std::size_t{64} * 64, 100);
  std::fill_n(pixels.begin(), 64 * 16, 255);
  const GrayView gray = {pixels.data(), 64, 64, 64};
  const auto clipped_with_tag_at = [&](double y) {
    const std::array tags = {Detection{.corners = {{{-5, y + 9}, {9, y + 9}, {9, y}, {-5, y}}}}};
    return measure_quality(gray, tags).clipped_share;
  };
  EXPECT_EQ(measure_quality(gray, {}).clipped_share, 0.25);
  EXPECT_EQ(clipped_with_tag_at(40), 0);
  EXPECT_EQ(clipped_with_tag_at(-2), 1);
}

}  // namespace
}  // namespace tagd
