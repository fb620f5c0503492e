#include <gmock/gmock.h>

#include <filesystem>
#include <random>

#include "base/bytes.h"
#include "detect/jpeg/serial_decoder.h"
#include "formats/image/image_readers.h"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"
#include "tests/detect/gpu_jpeg.h"
#include "tests/support/encoders.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

GrayImage image_of(const FrameView& frame) {
  const auto* pixels = static_cast<const std::uint8_t*>(frame.data);
  return paint(frame.width, frame.height,
               [&](int x, int y) { return pixels[y * frame.stride_bytes + x]; });
}

GrayImage by_libjpeg(const std::string& jpeg) {
  PixelPool pool;
  return image_of(decode_jpeg(as_bytes(jpeg), pool).view);
}

LumaDecoder make_cpu_luma_decoder() {
  return [decoder = std::make_shared<jpeg::SerialDecoder>()](std::span<const std::uint8_t> bytes) {
    return image_of(decoder->decode(bytes));
  };
}

/// No pixels if it is refused.
std::vector<std::uint8_t> outcome_of(const LumaDecoder& decode, const std::string& jpeg) try {
  return decode(as_bytes(jpeg)).pixels;
} catch (const InputError&) {
  return {};
}

GrayImage scene(int width = 417, int height = 301) {
  return random_frame({.width = width, .height = height, .tag_count = 3, .max_side_px = 60}, 5)
      .image;
}

/// Grey, 4:4:4, 4:2:2, 4:2:0, 4:4:0 and 4:1:1.
std::vector<JpegRecipe> each_sampling(int quality) {
  std::vector<JpegRecipe> recipes = {{.quality = quality}};
  for (const auto& [columns, rows] : {std::pair(1, 1), {2, 1}, {2, 2}, {1, 2}, {4, 1}}) {
    recipes.push_back({JpegKind::kColor, quality, columns, rows, 0, false, true});
  }
  return recipes;
}

class Jpeg : public BackendTest {
 protected:
  void SetUp() override {
    BackendTest::SetUp();
#if TAGD_CUDA
    if (GetParam() == Backend::kCuda && !IsSkipped()) decode_ = make_gpu_luma_decoder();
#endif
  }

  [[nodiscard]] bool equals_libjpeg(const std::string& jpeg) const {
    const GrayImage ours = decode_(as_bytes(jpeg));
    const GrayImage theirs = by_libjpeg(jpeg);
    return ours.width == theirs.width && ours.pixels == theirs.pixels;
  }

  LumaDecoder decode_ = make_cpu_luma_decoder();
};

TEST_P(Jpeg, EqualsLibjpegAtEachSamplingAndQuality) {
  for (const GrayImage& image : {scene(), noise(64, 48, 1), checkerboard(64, 48, 3)}) {
    for (int quality = 5; quality <= 100; quality += 5) {
      for (JpegRecipe recipe : each_sampling(quality)) {
        recipe.has_own_tables = quality % 10 == 5;
        ASSERT_TRUE(equals_libjpeg(encode_jpeg(image, recipe)))
            << quality << ' ' << recipe.luma_columns << 'x' << recipe.luma_rows;
      }
    }
  }
}

TEST_P(Jpeg, EqualsLibjpegAtEachRestartInterval) {
  const GrayImage image = scene();
  for (const int restart_mcus : {0, 1, 2, 7, 27, 53, 400, 65535}) {
    for (JpegRecipe recipe : each_sampling(restart_mcus % 2 == 0 ? 97 : 40)) {
      recipe.restart_mcus = restart_mcus;
      ASSERT_TRUE(equals_libjpeg(encode_jpeg(image, recipe)))
          << restart_mcus << ' ' << recipe.luma_columns << 'x' << recipe.luma_rows;
    }
  }
}

TEST_P(Jpeg, EqualsLibjpegAtAnySize) {
  for (const auto& [width, height] : {std::pair(8, 8),
                                      {9, 17},
                                      {15, 16},
                                      {33, 31},
                                      {kMaxFrameSidePx, 9},
                                      {11, kMaxFrameSidePx}}) {
    for (const JpegRecipe& recipe : each_sampling(80)) {
      ASSERT_TRUE(equals_libjpeg(encode_jpeg(noise(width, height, 2, 3), recipe)))
          << width << " x " << height;
    }
  }
}

TEST_P(Jpeg, EqualsLibjpegOnTheCorpus) {
  const char* corpus = std::getenv("TAGD_CORPUS");
  if (corpus == nullptr || *corpus == '\0') GTEST_SKIP() << "TAGD_CORPUS is not set";
  int count = 0;
  for (const std::filesystem::path& path : std::filesystem::recursive_directory_iterator(corpus)) {
    if (path.extension() != ".jpg" && path.extension() != ".jpeg") continue;
    const std::string jpeg = read_file(path);
    try {
      std::ignore = by_libjpeg(jpeg);
      jpeg::parse_header(as_bytes(jpeg));
    } catch (const InputError& error) {
      std::cout << path << " is left out: " << error.what() << '\n';
      continue;
    }
    EXPECT_TRUE(equals_libjpeg(jpeg)) << path;
    ++count;
  }
  std::cout << count << " JPEGs\n";
  EXPECT_GT(count, 0);
}

TEST_P(Jpeg, MayLackItsTablesOrItsEndOrHavePadding) {
  const std::string jpeg = encode_jpeg(scene(), each_sampling(80)[2]);
  const GrayImage whole = by_libjpeg(jpeg);
  for (const std::string& sent : {without_huffman_tables(jpeg), jpeg.substr(0, jpeg.size() - 2),
                                  jpeg + std::string(99999, '\0'), jpeg + jpeg}) {
    EXPECT_TRUE(decode_(as_bytes(sent)).pixels == whole.pixels);
  }
}

// Where the bits repeat, a walk that starts at a wrong one stays wrong for good.
TEST_P(Jpeg, IsRightWhenItsBitsNeverFallIntoStep) {
  for (const GrayImage& image : {GrayImage::filled(1280, 960, 128), checkerboard(192, 160, 1)}) {
    for (const JpegRecipe& recipe : each_sampling(90)) {
      ASSERT_TRUE(equals_libjpeg(encode_jpeg(image, recipe))) << image.width;
    }
  }
}

TEST_P(Jpeg, ACutOneIsRefusedAndLeavesNothingBehind) {
  for (const int restart_mcus : {0, 5}) {
    const std::string jpeg = encode_jpeg(scene(), {.quality = 70, .restart_mcus = restart_mcus});
    for (std::size_t size = 0; size < jpeg.size() - 8; size += 1 + size / 8) {
      EXPECT_THROW(decode_(as_bytes(jpeg.substr(0, size))), InputError) << size;
    }
    EXPECT_TRUE(equals_libjpeg(jpeg));
  }
}

TEST_P(Jpeg, ACorruptOneIsRefusedOrReadAsTheCpuAndLibjpegReadIt) {
  const LumaDecoder on_cpu = make_cpu_luma_decoder();
  std::mt19937 random(1);
  int refused = 0;
  int read = 0;
  for (JpegRecipe recipe : each_sampling(85)) {
    recipe.restart_mcus = recipe.luma_rows == 1 ? 9 : 0;
    const std::string whole = encode_jpeg(scene(), recipe);
    for (int trial = 0; trial < 60; ++trial) {
      std::string jpeg = whole;
      const std::size_t at = random() % (trial % 3 == 0 ? 700 : jpeg.size());
      for (std::size_t i = at; i < std::min(at + (trial % 5 == 0 ? 3000 : 1), jpeg.size()); ++i) {
        jpeg[i] = static_cast<char>(random() % 255);
      }
      const std::vector<std::uint8_t> pixels = outcome_of(decode_, jpeg);
      ASSERT_TRUE(pixels == outcome_of(on_cpu, jpeg)) << trial;
      ++(pixels.empty() ? refused : read);
      if (!pixels.empty()) {
        ASSERT_TRUE(pixels == by_libjpeg(jpeg).pixels) << trial;
      }
    }
    EXPECT_TRUE(equals_libjpeg(whole));
  }
  EXPECT_GT(std::min(refused, read), 20);
}

TEST_P(Jpeg, TheDetectorFindsWhatItFindsInThePixels) {
  Detector detector = make_detector();
  for (const GrayImage& image : {scene(), scene(640, 400), scene()}) {
    for (const int quality : {30, 100}) {
      const std::string jpeg = encode_jpeg(image, each_sampling(quality)[2]);
      const DetectionResult expected = detector.detect(view_of(by_libjpeg(jpeg)));
      const DetectionResult& found = detector.detect_jpeg(as_bytes(jpeg));
      ASSERT_EQ(found.detections.size(), 3);
      EXPECT_EQ(names(found.detections), names(expected.detections));
      EXPECT_EQ(corner_errors_px(expected.detections, found.detections).back(), 0);
      EXPECT_EQ(std::pair(found.width, found.height), std::pair(image.width, image.height));
      EXPECT_GT(found.decode_ms, 0);
      EXPECT_EQ(expected.decode_ms, 0);
    }
  }
}

TEST_P(Jpeg, IsDecodedAgainWhenABufferGrows) {
  GrayImage image = square_grid(1280, 960, 5);
  paste_tag(image, Family::kTag36h11, 7, 0, 0, 4);
  Detector detector = make_detector({.mode = Mode::kFast, .decimate = 1});
  const DetectionResult& found = detector.detect_jpeg(as_bytes(encode_jpeg(image)));
  EXPECT_EQ(found.buffers_grew, GetParam() == Backend::kCuda);
  EXPECT_THAT(names(found.detections), testing::ElementsAre("tag36h11:7"));
}

TEST_P(Jpeg, TheDetectorGoesOnAfterOneThatItRefuses) {
  Detector detector = make_detector();
  const std::string whole = encode_jpeg(scene(), {.quality = 90});
  const std::string progressive = encode_jpeg(scene(), {.kind = JpegKind::kProgressive});
  EXPECT_THAT([&] { detector.detect_jpeg(as_bytes(progressive)); },
              ThrowsMessage<InputError>(HasSubstr("progressive")));
  EXPECT_THAT([&] { detector.detect_jpeg(as_bytes(whole.substr(0, whole.size() / 2))); },
              ThrowsMessage<InputError>(HasSubstr("truncated")));
  detector.submit_jpeg(as_bytes(std::string(whole)));
  detector.submit_jpeg(as_bytes(encode_jpeg(GrayImage::filled(64, 64, 9))));
  EXPECT_EQ(detector.collect().detections.size(), 3);
  EXPECT_EQ(detector.collect().width, 64);
}

TAGD_ON_BOTH_BACKENDS(Jpeg);

}  // namespace
}  // namespace tagd
