#include <png.h>

#include "draw/random.h"
#include "formats/image/image_file.h"
#include "tests/support/encoders.h"
#include "tests/support/reading_test.h"

namespace tagd {
namespace {

using namespace std::string_literals;
using Images = ReadingTest;

std::string repeated(const std::string& bytes, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += bytes;
  return all;
}

/// An 8 x 8 PNG with the same bytes in each pixel.
std::string flat_png(std::uint32_t format, const std::string& pixel,
                     std::span<const std::uint8_t> palette = {}) {
  return encode_png(8, 8, format, repeated(pixel, 64).data(), palette);
}

std::string gray_png(const GrayImage& image) {
  return encode_png(image.width, image.height, PNG_FORMAT_GRAY, image.pixels.data());
}

int first_word(const Pixels& frame) { return frame.bytes()[0] | frame.bytes()[1] << 8; }

TEST_F(Images, LosslessFormatsGiveThePixelsBack) {
  EXPECT_EQ(largest_difference(decode(encode_pgm(picture())), picture()), 0);
  EXPECT_EQ(largest_difference(decode(gray_png(picture())), picture()), 0);
  const Pixels on_heap = read_image(folder_.write("a.pgm", encode_pgm(picture())));
  EXPECT_EQ(largest_difference(on_heap, picture()), 0);
}

TEST_F(Images, PgmMayHaveCommentsAndStartWithAPixelThatLooksLikeSpace) {
  const ReadFrame frame = decode("P5 # by hand\r\n8\t# wide\n 9\n255\n" + std::string(72, '\n'));
  EXPECT_EQ(largest_difference(frame, GrayImage::filled(8, 9, '\n')), 0);
}

TEST_F(Images, ShallowPgmIsStretched) {
  EXPECT_EQ(decode("P5 8 8 15\n" + std::string(64, 5)).bytes()[0], 85);
}

TEST_F(Images, DeepPgmTakesItsDepthFromItsPixels) {
  const ReadFrame frame = decode("P5 8 8 65535\n" + repeated("\x0a\xbc", 64));
  EXPECT_EQ(frame.view.format, PixelFormat::kGray16);
  EXPECT_EQ(frame.view.bit_depth, 12);
  EXPECT_EQ(first_word(frame), 0xabc);
}

TEST_F(Images, AStuckPixelDoesNotDecideTheDepth) {
  const ReadFrame frame =
      decode("P5 8 8 65535\n" + repeated("\x03\x52", 27) + "\xff\xff" + repeated("\x03\x52", 36));
  EXPECT_EQ(frame.view.bit_depth, 10);
  EXPECT_EQ(first_word(frame), 0x352);
}

TEST_F(Images, ANarrowBandOfLevelsIsSpreadOut) {
  const ReadFrame frame =
      decode("P5 8 8 65535\n" + repeated("\x74\xcc", 32) + repeated("\x72\x74", 32));
  EXPECT_EQ(frame.view.bit_depth, 10);
  EXPECT_EQ(first_word(frame), 600);
}

TEST_F(Images, BadPgmHeadersAreRefused) {
  expect_refusal("P5 -8 8 255\n", "width");
  expect_refusal("P5 8 99999999999999999999999 255\n", "height");
  expect_refusal("P5 8 8 0\n", "maximum value");
  expect_refusal("P5 #" + std::string(70000, 'x'), "header is longer");
}

TEST_F(Images, JpegMayBeGrayColorOrProgressive) {
  for (const JpegKind kind : {JpegKind::kGray, JpegKind::kColor, JpegKind::kProgressive}) {
    EXPECT_LE(largest_difference(decode(encode_jpeg(picture(), {kind})), picture()), 2);
  }
}

TEST_F(Images, JpegMayHaveAWebcamsPadding) {
  std::string jpeg = encode_jpeg(picture());
  jpeg.insert(jpeg.size() - 2, 40, '\0');
  EXPECT_LE(largest_difference(decode(jpeg + "\0\0\0"s), picture()), 2);
}

TEST_F(Images, JpegIgnoresExifOrientation) {
  const std::string quarter_turn =
      "\xff\xe1\0\x22"
      "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
  EXPECT_LE(largest_difference(decode(encode_jpeg(picture()).insert(2, quarter_turn)), picture()),
            2);
}

TEST_F(Images, HalfAJpegIsRefusedEvenWithAnEndMarker) {
  const std::string jpeg = encode_jpeg(picture());
  expect_refusal(jpeg.substr(0, jpeg.size() / 2) + "\xff\xd9", "premature end");
}

TEST_F(Images, ColorPngBecomesLuma) {
  EXPECT_NEAR(decode(flat_png(PNG_FORMAT_RGB, "\xff\0\0"s)).bytes()[0], 76, 1);
  const std::vector<std::uint8_t> palette = {0, 0, 0, 255, 0, 255, 0, 255};
  EXPECT_NEAR(decode(flat_png(PNG_FORMAT_RGBA_COLORMAP, "\x01", palette)).bytes()[0], 150, 1);
}

TEST_F(Images, TransparentPngLiesOverWhite) {
  EXPECT_EQ(decode(flat_png(PNG_FORMAT_RGBA, "\x20\x20\x20\xff")).bytes()[0], 32);
  EXPECT_EQ(decode(flat_png(PNG_FORMAT_RGBA, "\0\0\0\0"s)).bytes()[0], 255);
  EXPECT_NEAR(decode(flat_png(PNG_FORMAT_GA, "\0\x80"s)).bytes()[0], 127, 1);
  const std::vector<std::uint8_t> palette = {0, 0, 0, 0, 9, 9, 9, 255};
  EXPECT_EQ(decode(flat_png(PNG_FORMAT_RGBA_COLORMAP, "\0"s, palette)).bytes()[0], 255);
}

TEST_F(Images, DeepPngKeepsItsBits) {
  const ReadFrame gray = decode(flat_png(PNG_FORMAT_LINEAR_Y, "\x34\x02"));
  EXPECT_EQ(first_word(gray), 0x234);
  EXPECT_EQ(gray.view.bit_depth, 10);
  const ReadFrame color = decode(flat_png(PNG_FORMAT_LINEAR_RGB, repeated("\x34\x92", 3)));
  EXPECT_EQ(first_word(color), 0x9234);
}

TEST_F(Images, EveryCutOfAFileIsRefusedAsTruncated) {
  const GrayImage image = picture(16, 16);
  for (const std::string& bytes : {encode_pgm(image), gray_png(image), encode_jpeg(image),
                                   encode_jpeg(image, {.kind = JpegKind::kProgressive})}) {
    for (std::size_t size = 4; size < bytes.size(); ++size) {
      expect_refusal(bytes.substr(0, size), "truncated");
    }
  }
}

TEST_F(Images, ADamagedFileGivesAFrameOrAnError) {
  const GrayImage image = picture(16, 16);
  Random random(1);
  for (const std::string& whole : {encode_pgm(image), gray_png(image), encode_y4m({&image, 1}),
                                   encode_jpeg(image, {.kind = JpegKind::kProgressive})}) {
    for (int i = 0; i < 300; ++i) {
      std::string bytes = whole;
      bytes[random.below(std::ssize(bytes))] = static_cast<char>(random.below(256));
      const Reading reading = read_bytes(bytes);
      EXPECT_GE(reading.frames.size() + reading.errors.size(), 1);
      EXPECT_LE(reading.errors.size(), 1);
    }
  }
}

TEST_F(Images, ASizeOutsideTheLimitsIsRefusedBeforeMemoryIsTaken) {
  expect_refusal("P5 4000000000 4000000000 255\n", "4000000000");
  expect_refusal("YUV4MPEG2 W100000 H100000\nFRAME\n", "100000");
  expect_refusal(gray_png(GrayImage::filled(8193, 8, 0)), "8193");
  expect_refusal(encode_pgm(picture(7, 8)), "7 x 8");
  std::string jpeg = encode_jpeg(picture());
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xea\x60\xea\x60");
  expect_refusal(jpeg, "60000");
  EXPECT_EQ(allocations_, 0);
}

TEST_F(Images, OtherFilesAreRefused) {
  expect_refusal("", "empty");
  expect_refusal("0000ftypheic0000mif1", "HEIC; convert it with");
  expect_refusal(repeated("Some notes about the match.\n", 500), "not an image or a video");
  EXPECT_THAT(read_path(folder_.path("gone.png")).errors,
              testing::ElementsAre(folder_.path("gone.png: No such file or directory")));
  EXPECT_THAT(read_path("/dev/null").errors, testing::ElementsAre("/dev/null: not a regular file"));
}

}  // namespace
}  // namespace tagd
