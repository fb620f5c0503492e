#include "pipeline/replay.h"
#include "tests/support/encoders.h"
#include "tests/support/reading_test.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using Sources = ReadingTest;

TEST_F(Sources, ThePoolReusesTheMemoryOfDeadFramesOnly) {
  const Pixels kept = pool_.take(64, 64);
  for (int i = 0; i < 10; ++i) EXPECT_NE(pool_.take(64, 64 - i).memory, kept.memory);
  EXPECT_EQ(allocations_, 2);
  EXPECT_EQ(pool_.take(64, 64, PixelFormat::kGray16).bytes().size(), 8192);
  EXPECT_EQ(allocations_, 3);
}

TEST_F(Sources, Y4mGivesFramesInOrderWithTheirTimes) {
  const std::array images = {picture(67, 45, 1), picture(67, 45, 2), picture(67, 45, 3)};
  const Reading reading = read_bytes(encode_y4m(images, "25:2"));
  EXPECT_THAT(reading.errors, IsEmpty());
  ASSERT_EQ(reading.frames.size(), 3);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(largest_difference(reading.frames[i], images[i]), 0);
    EXPECT_EQ(reading.frames[i].index, i);
    EXPECT_EQ(reading.frames[i].time, i * 80ms);
  }
}

TEST_F(Sources, Y4mMayHaveAnySamplingAndDepth) {
  const std::vector<std::tuple<std::string, int, int>> cases = {
      {"", 131, 8},          {" C420mpeg2", 131, 8}, {" C420paldv", 131, 8}, {" C422", 171, 8},
      {" C411", 135, 8},     {" C444", 243, 8},      {" C444alpha", 324, 8}, {" Cmono", 81, 8},
      {" Cmono16", 162, 16}, {" C420p10", 262, 10}};
  for (const auto& [color_space, frame_bytes, bit_depth] : cases) {
    SCOPED_TRACE(color_space);
    const std::string frame = "FRAME Ip\n" + std::string(frame_bytes, 1);
    std::string bytes = "YUV4MPEG2 W9 H9 F0:0 XCOLORRANGE=FULL" + color_space;
    const Reading reading = read_bytes(bytes.append("\n").append(frame).append(frame));
    EXPECT_THAT(reading.errors, IsEmpty());
    ASSERT_EQ(reading.frames.size(), 2);
    EXPECT_EQ(reading.frames[1].view.bit_depth, bit_depth);
  }
}

TEST_F(Sources, ACutY4mGivesItsWholeFramesAndThenAnError) {
  const std::string bytes = encode_y4m(std::vector(3, picture()));
  const Reading reading = read_bytes(bytes.substr(0, bytes.size() - 1));
  EXPECT_EQ(reading.frames.size(), 2);
  EXPECT_THAT(reading.errors, ElementsAre(EndsWith("truncated at frame 2")));
}

TEST_F(Sources, BadY4mHeadersAreRefused) {
  expect_refusal("YUV4MPEG2 W8 H8\n", "no frame");
  expect_refusal("YUV4MPEG2 W8x H8\n", "width");
  expect_refusal("YUV4MPEG2 W8 H8 F30\n", "frame rate");
  expect_refusal("YUV4MPEG2 W8 H8 Crgb\n", "colour space");
  expect_refusal("YUV4MPEG2 W8 H8 Cmono32\n", "bit depth");
  expect_refusal("YUV4MPEG2 W8 H8\nFRAMF\n", "marker");
  expect_refusal("YUV4MPEG2 " + std::string(2000, 'X'), "longer");
}

TEST_F(Sources, AFolderGivesItsMediaInOrderDespiteABadFile) {
  for (const char* name : {"c.pgm", "a.PGM", "._a.pgm", "notes.txt", "more.pgm/d.pgm"}) {
    folder_.write(name, encode_pgm(picture()));
  }
  folder_.write("b.jpg", "");
  const Reading reading = read_path(folder_.path());
  EXPECT_THAT(reading.errors, ElementsAre(EndsWith("b.jpg: the file is empty")));
  ASSERT_EQ(reading.frames.size(), 2);
  EXPECT_EQ(reading.frames[0].origin, folder_.path("a.PGM"));
  EXPECT_EQ(reading.frames[1].origin, folder_.path("c.pgm"));
}

TEST_F(Sources, NumbersInNamesCountAsNumbers) {
  const std::array names = {"a.pgm", "f2.pgm", "f09.pgm", "f10.pgm", "f10_3.pgm", "f10_20.pgm"};
  for (const char* name : names) folder_.write(name, encode_pgm(picture()));
  const Reading reading = read_path(folder_.path());
  ASSERT_EQ(reading.frames.size(), names.size());
  for (std::size_t i = 0; i < names.size(); ++i)
    EXPECT_EQ(reading.frames[i].origin, folder_.path(names[i]));
}

TEST_F(Sources, JpegsOneAfterAnotherAreAVideo) {
  const std::string stream = encode_jpeg(picture(67, 45, 1)) + std::string(100, '\0') +
                             encode_jpeg(picture(67, 45, 2)) + encode_jpeg(picture(67, 45, 3));
  const Reading whole = read_bytes(stream);
  EXPECT_THAT(whole.errors, IsEmpty());
  ASSERT_EQ(whole.frames.size(), 3);
  EXPECT_LT(largest_difference(whole.frames[2], picture(67, 45, 3)), 40);
  const Reading cut = read_bytes(stream.substr(0, stream.size() - 50));
  EXPECT_EQ(cut.frames.size(), 2);
  EXPECT_THAT(cut.errors, ElementsAre(testing::HasSubstr("truncated")));
}

TEST_F(Sources, APhotoWithAnotherAttachedIsOnePicture) {
  const std::string photo = encode_jpeg(picture());
  EXPECT_EQ(read_bytes(photo + encode_jpeg(picture(16, 16))).frames.size(), 1);
  const std::string views = std::string(photo).insert(2, std::string("\xff\xe2\0\6MPF\0", 8));
  EXPECT_EQ(read_bytes(views + photo).frames.size(), 1);
}

TEST_F(Sources, AFolderWithoutMediaIsRefused) {
  EXPECT_THAT(read_path(folder_.path()).errors, ElementsAre(EndsWith("no images or videos")));
}

TEST_F(Sources, ProgressSpansAllInputs) {
  const std::string path = folder_.write("a.y4m", encode_y4m(std::vector(2, picture())));
  Playlist source = playlist_of({path, path}, pool_);
  for (const double expected : {0.25, 0.5, 0.75, 1.0}) {
    ASSERT_TRUE(source.next());
    EXPECT_NEAR(source.progress(), expected, 0.01);
  }
}

TEST_F(Sources, ALoopStartsAgainInTheSameMemory) {
  Playlist source = playlist_of({folder_.write("a", encode_y4m(std::vector(2, picture())))}, pool_,
                                {{"loop", "true"}});
  for (int i = 0; i < 7; ++i) EXPECT_EQ(source.next().value().index, i % 2);
  EXPECT_EQ(allocations_, 1);
}

TEST_F(Sources, ALoopEndsWhenItsFileGoes) {
  const std::string path = folder_.write("a", encode_pgm(picture()));
  Playlist source = playlist_of({path}, pool_, {{"loop", "true"}});
  EXPECT_TRUE(source.next());
  std::filesystem::remove(path);
  EXPECT_THROW(source.next(), InputError);
  EXPECT_FALSE(source.next());
}

TEST_F(Sources, TheSimulatedCameraMoves) {
  Replay replay;
  replay.add(load_settings({}).cameras.at(0), pool_);
  const Frame first = replay.next({}).value().frame;
  const Frame second = replay.next({}).value().frame;
  EXPECT_EQ(second.time - first.time, 33'333'333ns);
  EXPECT_FALSE(std::ranges::equal(first.buffer->on_host(pool_).bytes(),
                                  second.buffer->on_host(pool_).bytes()));
}

}  // namespace
}  // namespace tagd
