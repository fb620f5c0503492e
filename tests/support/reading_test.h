#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "draw/random_scene.h"
#include "tests/support/files.h"
#include "tests/support/playlists.h"

namespace tagd {

class ReadingTest : public testing::Test {
 protected:
  static GrayImage picture(int width = 67, int height = 45, int seed = 1) {
    return random_frame({.width = width, .height = height, .tag_count = 0}, seed).image;
  }

  static int largest_difference(const Pixels& frame, const GrayImage& image) {
    EXPECT_EQ(frame.view.format, PixelFormat::kGray8);
    if (frame.view.width != image.width || frame.view.height != image.height) return 256;
    int largest = 0;
    for (std::size_t i = 0; i < image.pixels.size(); ++i) {
      largest = std::max(largest, std::abs(frame.bytes()[i] - image.pixels[i]));
    }
    return largest;
  }

  Reading read_path(const std::string& path) { return read_all(path, pool_); }

  /// The file has no extension, since only its bytes may decide how it is read.
  Reading read_bytes(const std::string& bytes) { return read_path(folder_.write("file", bytes)); }

  ReadFrame decode(const std::string& bytes) {
    const Reading reading = read_bytes(bytes);
    EXPECT_THAT(reading.errors, testing::IsEmpty());
    return reading.frames.at(0);
  }

  /// Expects no frame, and one error with the file's name and this cause.
  void expect_refusal(const std::string& bytes, const std::string& cause) {
    const Reading reading = read_bytes(bytes);
    EXPECT_EQ(reading.frames.size(), 0) << cause;
    EXPECT_THAT(reading.errors,
                testing::ElementsAre(testing::AllOf(testing::StartsWith(folder_.path("file: ")),
                                                    testing::HasSubstr(cause))));
  }

  TempFolder folder_;
  int allocations_ = 0;
  PixelPool pool_{[this](std::size_t size_bytes) {
    ++allocations_;
    return allocate_on_heap(size_bytes);
  }};
};

}  // namespace tagd
