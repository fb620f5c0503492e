#include <opencv2/imgcodecs.hpp>
#include <opencv2/videoio.hpp>

#include "tests/support/reading_test.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class OpenCvFormats : public ReadingTest {
 protected:
  static constexpr int kFrameCount = 20;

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

  /// At 25 frames a second.
  std::string encode_video(const std::string& extension) {
    const std::string path = folder_.path("video" + extension);
    const int codec = extension == ".mp4" ? cv::VideoWriter::fourcc('m', 'p', '4', 'v')
                                          : cv::VideoWriter::fourcc('M', 'J', 'P', 'G');
    cv::VideoWriter writer(path, cv::CAP_FFMPEG, codec, 25, {160, 120});
    for (int i = 0; i < kFrameCount; ++i) writer.write(to_bgr(picture(160, 120, i)));
    writer.release();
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
  const Pixels frame = decode(encode(".tiff", cv::Mat(8, 8, CV_16UC1, cv::Scalar(0xabc))));
  EXPECT_EQ(frame.view.bit_depth, 12);
  EXPECT_EQ(frame.bytes()[0], 0xbc);
  expect_refusal(encode(".tiff", cv::Mat(8, 8, CV_32FC1, cv::Scalar(1))), "not unsigned integers");
}

TEST_F(OpenCvFormats, AHugeHeaderIsRefusedForItsSizeAndNotForItsMissingPixels) {
  expect_refusal("P6\n30000 20000\n255\n", "30000 x 20000");
  expect_refusal("P6\n900000 900000\n255\n", "8192");
  EXPECT_NO_THROW(cv::Mat(2, 9000, CV_8UC1)) << "the cap must not outlast the reading";
}

TEST_F(OpenCvFormats, VideosGiveEveryFrameWithItsTime) {
  for (const char* extension : {".avi", ".mp4", ".mkv"}) {
    SCOPED_TRACE(extension);
    const Reading reading = read_bytes(encode_video(extension));
    EXPECT_THAT(reading.errors, testing::IsEmpty());
    ASSERT_EQ(reading.frames.size(), kFrameCount);
    EXPECT_EQ(reading.frames.back().time, (kFrameCount - 1) * 40ms);
    EXPECT_LT(largest_difference(reading.frames[0], picture(160, 120, 0)), 40);
  }
}

TEST_F(OpenCvFormats, ACutVideoIsReported) {
  for (const char* extension : {".avi", ".mp4", ".mkv"}) {
    const std::string bytes = encode_video(extension);
    EXPECT_THAT(read_bytes(bytes.substr(0, bytes.size() / 2)).errors,
                ElementsAre(HasSubstr("truncated")))
        << extension;
  }
}

}  // namespace
}  // namespace tagd
