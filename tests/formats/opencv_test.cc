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

TEST_F(OpenCvFormats, AHugeHeaderIsRefusedForItsSizeAndNotForItsMissingPixels) {
  expect_refusal("P6\n30000 20000\n255\n", "30000 x 20000");
  expect_refusal("P6\n900000 900000\n255\n", "8192");
  EXPECT_NO_THROW(cv::Mat(2, 9000, CV_8UC1)) << "the cap must not outlast the reading";
}

}  // namespace
}  // namespace tagd
