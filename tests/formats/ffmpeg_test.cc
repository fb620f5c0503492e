#include <sys/stat.h>

#include <cstdlib>
#include <fstream>
#include <thread>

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

  Reading read_piped(const std::string& bytes) {
    const TempFolder folder;
    EXPECT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
    const std::jthread writer([&] { std::ofstream(folder.path("pipe")) << bytes; });
    return read_path(folder.path("pipe"));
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

TEST_F(Videos, DamageIsReportedAndTheRestIsReadAtItsOwnTimes) {
  for (const auto& [extension, options] :
       {std::pair(".mp4", "-c:v libx264 -qp 5 -g 4"),
        {".mkv", "-c:v libx264 -qp 5 -g 4 -cluster_time_limit 1"},
        {".ts", "-c:v libx264 -qp 5 -g 4"},
        {".avi", "-c:v mpeg4 -q 2 -g 4"},
        {".avi", "-c:v mjpeg -q 2"}}) {
    SCOPED_TRACE(extension + std::string(options));
    std::string bytes = encode(extension, options);
    const std::size_t tenth = bytes.size() / 10;
    const Reading reading = read_bytes(bytes.replace(4 * tenth, tenth, tenth, '\0'));
    EXPECT_THAT(reading.errors, testing::Contains(HasSubstr("damaged at frame")));
    ASSERT_GE(reading.frames.size(), kFrameCount / 2);
    EXPECT_EQ(reading.frames.back().time, (kFrameCount - 1) * 40ms);
    for (const ReadFrame& one : reading.frames)
      EXPECT_LT(largest_difference(one, frame(static_cast<int>(one.time / 40ms))), 40);
  }
}

TEST_F(Videos, KeepTheirTimesWhenTheFirstFrameIsLost) {
  for (const char* extension : {".mp4", ".mkv"}) {
    SCOPED_TRACE(extension);
    std::string bytes = encode(extension, "-c:v libx264 -qp 5 -g 4 -cluster_time_limit 1");
    const Reading reading = read_bytes(bytes.replace(3000, 2000, 2000, '\0'));
    EXPECT_THAT(reading.errors, testing::Contains(HasSubstr("damaged at frame 0")));
    ASSERT_THAT(reading.frames, testing::Not(testing::IsEmpty()));
    EXPECT_EQ(reading.frames.back().time, (kFrameCount - 1) * 40ms);
  }
}

TEST_F(Videos, AStreamThatWasJoinedLatePlaysFromItsFirstKeyFrame) {
  const std::string bytes = encode(".ts", "-c:v libx264 -qp 5 -g 10 -sc_threshold 0");
  const Reading reading = read_bytes(bytes.substr(bytes.size() / 4 / 188 * 188));
  EXPECT_THAT(reading.errors, testing::IsEmpty());
  EXPECT_EQ(reading.frames.size(), 10);
}

TEST_F(Videos, TimesAreTheFilesOwnAcrossAPauseAndInATimeLapse) {
  const auto times = [&](const std::string& stamps) {
    const Reading reading = read_bytes(encode(".mp4", "-vsync 2 -vf \"setpts='" + stamps + "'\""));
    return std::pair(reading.frames.at(9).time, reading.frames.at(10).time);
  };
  EXPECT_THAT(times("PTS+gte(N,10)*600/TB"), testing::Pair(360ms, 600'400ms));
  EXPECT_THAT(times("PTS*1500"), testing::Pair(9min, 10min));
}

TEST_F(Videos, ComeThroughAPipe) {
  for (const char* options :
       {"-f yuv4mpegpipe", "-f image2pipe -c:v png", "-f image2pipe -c:v pgm", "-f mjpeg -q 2",
        "-f image2pipe -c:v ppm", "-f nut -c:v rawvideo", "-f matroska -c:v ffv1", "-f h264 -qp 5",
        "-f mpegts -c:v libx264 -qp 5", "-f mp4 -qp 5 -movflags frag_keyframe+empty_moov"}) {
    SCOPED_TRACE(options);
    const Reading reading = read_piped(encode(".bin", options));
    EXPECT_THAT(reading.errors, testing::IsEmpty());
    ASSERT_EQ(reading.frames.size(), kFrameCount);
    EXPECT_LT(largest_difference(reading.frames[7], frame(7)), 40);
  }
  const std::string y4m = encode(".y4m", "");
  EXPECT_THAT(read_piped(y4m.substr(0, y4m.size() - 9)).errors,
              ElementsAre(HasSubstr("truncated")));
  EXPECT_THAT(read_piped("").errors, ElementsAre(HasSubstr("nothing came")));
  EXPECT_THAT(read_piped("raw pixels").errors, ElementsAre(HasSubstr("-f yuv4mpegpipe")));
}

TEST_F(Videos, RunningOutOfMemoryNamesTheFrameAndItsSize) {
  PixelPool empty([](std::size_t) -> FrameMemory { throw std::bad_alloc(); });
  EXPECT_THAT(read_all(folder_.write("video", encode(".mkv", "")), empty).errors,
              ElementsAre(HasSubstr("out of memory for a frame of 160 x 120 pixels at frame 0")));
}

}  // namespace
}  // namespace tagd
