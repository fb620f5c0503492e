#include <tiffio.h>

#include <opencv2/imgcodecs.hpp>

#include "tests/support/reading_test.h"

namespace tagd {
namespace {

class OpenCvFormats : public ReadingTest {
 protected:
  static cv::Mat to_bgr(const GrayImage& image) {
    cv::Mat bgr;
    cv::merge(std::vector(3, cv::Mat(image.pixels).reshape(1, image.height)), bgr);
    return bgr;
  }

  static std::string encode(const std::string& extension, const cv::Mat& image) {
    std::vector<std::uint8_t> bytes;
    cv::imencode(extension, image, bytes);
    return {bytes.begin(), bytes.end()};
  }

  /// A channel after those of grey or RGB is alpha.
  std::string tiff(const std::vector<cv::Mat>& channels, bool is_planar, bool is_tiled) {
    const std::string path = folder_.path("made.tif");
    std::unique_ptr<TIFF, void (*)(TIFF*)> file(TIFFOpen(path.c_str(), "w"), TIFFClose);
    const auto set = [&](int tag, auto... values) { TIFFSetField(file.get(), tag, values...); };
    const cv::Size size = channels[0].size();
    const int count = static_cast<int>(channels.size());
    const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    set(TIFFTAG_IMAGEWIDTH, size.width);
    set(TIFFTAG_IMAGELENGTH, size.height);
    set(TIFFTAG_SAMPLESPERPIXEL, count);
    set(TIFFTAG_BITSPERSAMPLE, channels[0].depth() == CV_16U ? 16 : 8);
    set(TIFFTAG_PHOTOMETRIC, count < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    set(TIFFTAG_PLANARCONFIG, is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    if (count % 2 == 0) set(TIFFTAG_EXTRASAMPLES, 1, &alpha);
    const cv::Size block(is_tiled ? 16 : size.width, 16);
    if (is_tiled) set(TIFFTAG_TILEWIDTH, block.width);
    set(is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block.height);

    std::vector<cv::Mat> planes = is_planar ? channels : std::vector<cv::Mat>(1);
    if (!is_planar) cv::merge(channels, planes[0]);
    int index = 0;
    for (cv::Mat plane : planes) {
      cv::copyMakeBorder(plane, plane, 0, 16, 0, 16, cv::BORDER_CONSTANT);
      for (int y = 0; y < size.height; y += block.height) {
        for (int x = 0; x < size.width; x += block.width) {
          const cv::Mat part = plane(cv::Rect({x, y}, block)).clone();
          (is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(file.get(), index++, part.data,
                                                                    part.dataend - part.data);
        }
      }
    }
    file.reset();
    return read_file(path);
  }
};

TEST_F(OpenCvFormats, ColorImagesBecomeGrayAndHalvesAreRefused) {
  for (const char* extension : {".bmp", ".tiff", ".webp", ".ppm"}) {
    SCOPED_TRACE(extension);
    const std::string bytes = encode(extension, to_bgr(picture()));
    EXPECT_EQ(largest_difference(decode(bytes), picture()), 0);
    expect_refusal(bytes.substr(0, bytes.size() / 2), "truncated");
  }
}

TEST_F(OpenCvFormats, DeepTiffKeepsItsBitsAndFloatTiffIsRefused) {
  const ReadFrame frame = decode(encode(".tiff", cv::Mat(8, 8, CV_16UC1, cv::Scalar(0xabc))));
  EXPECT_EQ(frame.view.bit_depth, 12);
  EXPECT_EQ(frame.bytes()[0], 0xbc);
  expect_refusal(encode(".tiff", cv::Mat(8, 8, CV_32FC1, cv::Scalar(1))), "not unsigned integers");
}

TEST_F(OpenCvFormats, InkOnATransparentGroundLiesOverWhite) {
  const GrayImage image = picture();
  const cv::Mat alpha = 255 - cv::Mat(image.pixels).reshape(1, image.height);
  const cv::Mat black = cv::Mat::zeros(alpha.size(), CV_8U);
  for (const bool is_planar : {false, true}) {
    for (const bool is_tiled : {false, true}) {
      EXPECT_EQ(largest_difference(decode(tiff({black, alpha}, is_planar, is_tiled)), image), 0);
      EXPECT_EQ(largest_difference(decode(tiff({black, black, black, alpha}, is_planar, is_tiled)),
                                   image),
                0);
    }
  }
  cv::Mat ink;
  cv::merge(std::vector{black, black, black, alpha}, ink);
  EXPECT_EQ(largest_difference(decode(encode(".webp", ink)), image), 0);
}

TEST_F(OpenCvFormats, ATileFarWiderThanTheTiffIsRefused) {
  std::string file = tiff(std::vector(2, cv::Mat(8, 8, CV_8UC1, cv::Scalar(1))), false, true);
  const std::string tile_width_field("\x42\1\3\0\1\0\0\0\x10\0", 10);
  file.at(file.find(tile_width_field) + 9) = 0x20;
  expect_refusal(file, "a tile is over 4096 pixels wider than the image");
}

TEST_F(OpenCvFormats, DeepTiffMayHaveAPlaneForEachColor) {
  const auto plane = [](int level) { return cv::Mat(20, 20, CV_16U, cv::Scalar(level)); };
  const ReadFrame frame = decode(tiff({plane(1000), plane(0), plane(1000)}, true, false));
  EXPECT_EQ(frame.view.bit_depth, 9);
  EXPECT_EQ(cv::norm(cv::Mat(20, 20, CV_16U, frame.bytes().data()), plane(413)), 0);
}

TEST_F(OpenCvFormats, AHugeHeaderIsRefusedForItsSizeAndNotForItsMissingPixels) {
  expect_refusal("P6\n30000 20000\n255\n", "30000 x 20000");
  expect_refusal("P6\n900000 900000\n255\n", "8192");
  EXPECT_NO_THROW(cv::Mat(2, 9000, CV_8UC1)) << "the cap must not outlast the reading";
}

}  // namespace
}  // namespace tagd
