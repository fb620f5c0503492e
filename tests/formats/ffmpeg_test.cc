#include <cstdlib>

#include "tests/support/encoders.h"
#include "tests/support/reading_test.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Videos : public ReadingTest {
 protected:
  static constexpr int kFrameCount = 20;

  static GrayImage frame(int index) { return picture(160, 120, index); }

  /// At 25 frames a second.
  std::string encode(const std::string& extension, const std::string& options) {
    std::vector<GrayImage> frames(kFrameCount);
    std::ranges::generate(frames, [index = 0]() mutable { return frame(index++); });
    const std::string path = folder_.path("video" + extension);
    const std::string command = "ffmpeg -v error -nostdin -y -i " +
                                folder_.write("in.y4m", encode_y4m(frames, "25:1")) + ' ' +
                                options + ' ' + path;
    EXPECT_EQ(std::system(command.c_str()), 0) << command;  // NOLINT: it has no user's text.
    return read_file(path);
  }
};

TEST_F(Videos, GiveEveryFramesLumaAsItWasCodedWithItsTime) {
  for (const auto& [extension, options] : {std::pair(".mp4", "-c:v libx264 -qp 0"),
                                           {".mkv", "-c:v ffv1"},
                                           {".avi", "-c:v rawvideo"}}) {
    SCOPED_TRACE(extension);
    const Reading reading = read_bytes(encode(extension, options));
    EXPECT_THAT(reading.errors, testing::IsEmpty());
    ASSERT_EQ(reading.frames.size(), kFrameCount);
    for (int i = 0; i < kFrameCount; ++i) {
      EXPECT_EQ(reading.frames[i].time, i * 40ms);
      EXPECT_EQ(largest_difference(reading.frames[i], frame(i)), 0);
    }
  }
}

TEST_F(Videos, WithoutALumaPlaneOrWithSoundOrReorderedFramesAreRead) {
  for (const char* options : {"-c:v png", "-c:v rawvideo -pix_fmt yuyv422", "-c:v mpeg4 -q 2 -bf 2",
                              "-f lavfi -i anullsrc -shortest -c:a pcm_s16le -c:v ffv1"}) {
    SCOPED_TRACE(options);
    const Reading reading = read_bytes(encode(".mkv", options));
    EXPECT_THAT(reading.errors, testing::IsEmpty());
    ASSERT_EQ(reading.frames.size(), kFrameCount);
    EXPECT_EQ(reading.frames[7].time, 7 * 40ms);
    EXPECT_LT(largest_difference(reading.frames[7], frame(7)), 40);
  }
}

TEST_F(Videos, StreamsNeedNoContainer) {
  for (const auto& [extension, options] : {std::pair(".h264", "-c:v libx264 -qp 5"),
                                           {".hevc", "-c:v libx265 -x265-params qp=5:log-level=0"},
                                           {".ts", "-c:v libx264 -qp 5"},
                                           {".m2ts", "-c:v libx264 -qp 5"}}) {
    SCOPED_TRACE(extension);
    const Reading reading = read_bytes(encode(extension, options));
    EXPECT_THAT(reading.errors, testing::IsEmpty());
    ASSERT_EQ(reading.frames.size(), kFrameCount);
    EXPECT_EQ(reading.frames[7].time, 7 * 40ms);
    EXPECT_LT(largest_difference(reading.frames[7], frame(7)), 40);
  }
}

TEST_F(Videos, DeepOnesKeepTheirBits) {
  const Reading reading = read_bytes(encode(".mkv", "-c:v ffv1 -pix_fmt yuv420p10le"));
  EXPECT_EQ(reading.frames.at(0).view.bit_depth, 10);
}

TEST_F(Videos, MotionJpegIsHandedOnAsJpegs) {
  const Reading reading = read_bytes(encode(".avi", "-c:v mjpeg -q 2"));
  ASSERT_EQ(reading.frames.size(), kFrameCount);
  EXPECT_TRUE(reading.frames[7].buffer->is_baseline_jpeg());
  EXPECT_EQ(reading.frames[7].time, 7 * 40ms);
  EXPECT_LT(largest_difference(reading.frames[7], frame(7)), 40);
}

TEST_F(Videos, ACutOneIsReported) {
  for (const char* extension : {".avi", ".mp4", ".mkv"}) {
    for (const char* options : {"-c:v mpeg4 -q 2", "-c:v mjpeg"}) {
      const std::string bytes = encode(extension, options);
      EXPECT_THAT(read_bytes(bytes.substr(0, bytes.size() / 2)).errors,
                  ElementsAre(HasSubstr("truncated")))
          << extension << ' ' << options;
    }
  }
}

TEST_F(Videos, ADamagedFrameIsReportedAndTheRestIsRead) {
  std::string bytes = encode(".mp4", "-c:v libx264 -qp 5 -g 1");
  bytes.replace(bytes.size() / 2, 300, 300, 'x');
  const Reading reading = read_bytes(bytes);
  EXPECT_THAT(reading.errors, testing::Contains(HasSubstr("damaged at frame")));
  EXPECT_GE(reading.frames.size(), kFrameCount - 2);
}

}  // namespace
}  // namespace tagd
