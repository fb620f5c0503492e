#include <gmock/gmock.h>

#include "tests/support/reading_test.h"

namespace tagd {
namespace {

using namespace std::string_literals;
using FeatureLeftOut = ReadingTest;

TEST_F(FeatureLeftOut, SqliteIsAskedForByAnOlderBag) {
  if (TAGD_SQLITE != 0) GTEST_SKIP() << "built with SQLite";
  expect_refusal("SQLite format 3\0"s, "install libsqlite3-dev and build with -DTAGD_SQLITE=ON");
}

TEST_F(FeatureLeftOut, FfmpegIsAskedForByAVideo) {
  if (TAGD_FFMPEG != 0) GTEST_SKIP() << "built with FFmpeg";
  expect_refusal("RIFF0000AVI ", "build with -DTAGD_FFMPEG=ON");
}

TEST_F(FeatureLeftOut, OpenCvIsAskedForByARareImage) {
  if (TAGD_OPENCV_IO != 0) GTEST_SKIP() << "built with OpenCV";
  expect_refusal("P6 8 8 255\n", "build with -DTAGD_OPENCV_IO=ON");
}

}  // namespace
}  // namespace tagd
