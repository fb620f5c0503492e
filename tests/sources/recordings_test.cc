#include <sys/resource.h>

#include <csignal>

#include "base/bytes.h"
#include "formats/recording/recording_names.h"
#include "formats/result/json_report.h"
#include "outputs/recording/recorder.h"
#include "sources/recording/recording_reader.h"
#include "tests/support/encoders.h"
#include "tests/support/expectations.h"
#include "tests/support/recording_test.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
namespace fs = std::filesystem;

class Recordings : public RecordingTest {
 protected:
  static std::string chunk(const std::string& method, std::uint64_t size, const std::string& data) {
    ByteWriter fields;
    fields.raw(std::string(16, '\0')).number<std::uint64_t>(size).number<std::uint32_t>(0);
    fields.sized(method).sized<std::uint64_t>(data);
    return McapWriter::preamble() +
           ByteWriter().raw("\x06").sized<std::uint64_t>(fields.take()).take();
  }
};

TEST_F(Recordings, KeepPixelsNumbersAndTimesInEveryFormat) {
  using enum PixelFormat;
  for (const PixelFormat format : {kGray8, kGray16, kYuyv, kUyvy, kBgr, kRgb}) {
    const ReadFrame read = decode(record({frame(7, raw(pixels_, format))}));
    EXPECT_EQ(read.view.format, format);
    EXPECT_EQ(as_text(read.bytes()), pixels_.substr(0, 64UL * bytes_per_pixel(format)));
    EXPECT_EQ(read.view.bit_depth, format == kGray16 ? 10 : 16);
    EXPECT_EQ(read.index, 7);
    EXPECT_EQ(read.time, 1070ms);
    EXPECT_EQ(read.topic, "/front/image");
  }
}

TEST_F(Recordings, DepthIsPassedOverUnlessItIsAskedFor) {
  const auto encoded = [&](const char* camera, const std::string& encoding) {
    FrameRecord one = frame(1, raw(pixels_, PixelFormat::kGray16), camera);
    std::string& cdr = one.messages[0].cdr;
    cdr.replace(cdr.find("mono16"), 6, encoding + '\0');
    return one;
  };
  const std::string path = folder_.write(
      "file",
      record({encoded("depth", "16UC1"), encoded("range", "32FC1"), encoded("ir", "16UC1")}));
  const Reading reading = read_path(path);
  EXPECT_THAT(reading.errors, testing::IsEmpty());
  ASSERT_EQ(reading.frames.size(), 1);
  EXPECT_EQ(reading.frames[0].topic, "/ir/image");
  EXPECT_EQ(read_all(path, pool_, {{"topic", "/depth/image"}}).frames.size(), 1);
}

TEST_F(Recordings, AMessageMayBeCompressed) {
  FrameRecord one = frame(0, raw(pixels_));
  one.messages[0].cdr = zstd(one.messages[0].cdr);
  EXPECT_EQ(as_text(decode(record({one})).bytes()), pixels_.substr(0, 64));
}

TEST_F(Recordings, ABagMayBeCompressedAsAWhole) {
  const Reading reading =
      read_bytes(zstd(record({frame(0, raw(pixels_)), frame(1, raw(pixels_))})));
  EXPECT_THAT(reading.errors, testing::IsEmpty());
  ASSERT_EQ(reading.frames.size(), 2);
  EXPECT_EQ(reading.frames[1].time, 1010ms);
  EXPECT_EQ(as_text(reading.frames[1].bytes()), pixels_.substr(0, 64));
}

TEST_F(Recordings, GoOnInANewFileWhenTheirFolderIsDeleted) {
  Recorder recorder({folder_.path("kept")});
  recorder.write(frame(0, raw(pixels_)));
  fs::remove_all(folder_.path("kept"));
  recorder.write(frame(1, raw(pixels_)));
  EXPECT_EQ(read_path(folder_.path("kept")).frames.at(0).index, 1);
}

TEST_F(Recordings, OnlyOneDaemonAtATimeUsesAFolder) {
  const auto second = [&] { Recorder({folder_.path()}).write(frame(1, raw(pixels_))); };
  {
    Recorder first({folder_.path()});
    first.write(frame(0, raw(pixels_)));
    EXPECT_THAT(message_of<Error>(second), HasSubstr("another tagd"));
  }
  second();
  EXPECT_EQ(read_path(folder_.path()).frames.size(), 2);
}

TEST_F(Recordings, ABadPictureCostsOnlyItself) {
  const std::string jpeg = encode_jpeg(picture());
  const auto compressed = [&](std::size_t size) {
    return CameraImage{.bytes = as_bytes(jpeg).first(size), .compression = Compression::kJpeg};
  };
  const Reading reading = read_bytes(
      record({frame(0, compressed(jpeg.size() / 2)), frame(1, compressed(jpeg.size()))}));
  EXPECT_THAT(reading.errors, ElementsAre(HasSubstr("at frame 0")));
  EXPECT_EQ(reading.frames.size(), 1);
}

TEST_F(Recordings, ATopicPicksACameraAndAWrongOneListsThem) {
  const std::string path =
      folder_.write("file", record({frame(0, raw(pixels_)), frame(5, raw(pixels_), "rear")}));
  EXPECT_EQ(playlist_of({path}, pool_, {{"topic", "rear"}}).next()->index, 5);
  EXPECT_EQ(playlist_of({path}, pool_, {{"topic", "/rear/image"}}).next()->index, 5);
  EXPECT_THAT(message_of<InputError>([&] {
                playlist_of({path}, pool_, {{"topic", "side"}}).next();
              }),
              HasSubstr("only on /front/image /rear/image"));
}

TEST_F(Recordings, AFileWithoutTheTopicIsNoErrorIfAnotherHasIt) {
  folder_.write("1.mcap", record({frame(0, raw(pixels_))}));
  folder_.write("2.mcap", record({frame(5, raw(pixels_), "rear")}));
  const Reading reading = read_all(folder_.path(), pool_, {{"topic", "rear"}});
  EXPECT_EQ(reading.frames.size(), 1);
  EXPECT_THAT(reading.errors, testing::IsEmpty());
}

TEST_F(Recordings, GiveEachFrameItsOwnResultAndInputs) {
  const FrameReport report = {.source = "front", .frame = 3, .result = {{{.id = 17}}}};
  FrameRecord first = frame(3, raw(pixels_));
  first.messages.insert(
      first.messages.begin(),
      {text_message("/front/result", to_json(report)),
       text_message("/front/pose_inputs", to_json(PoseInputs{9, Heading{0.1, 0.2}, {4}}))});
  RecordingReader reader(folder_.write("file", record({first, frame(4, raw(pixels_))})));

  const RecordedFrame read = reader.next().value();
  EXPECT_EQ(read.result().value().result.detections.at(0).id, 17);
  EXPECT_EQ(read.inputs.value().turn, 9);
  EXPECT_EQ(read.inputs->heading, (Heading{0.1, 0.2}));
  EXPECT_THAT(read.inputs->excluded_ids, ElementsAre(4));
  const RecordedFrame bare = reader.next().value();
  EXPECT_FALSE(bare.result() || bare.inputs);
  EXPECT_FALSE(reader.next());
}

TEST_F(Recordings, WhatAFileClaimsIsCheckedBeforeMemoryIsTaken) {
  CameraImage huge = raw(pixels_);
  huge.width = huge.height = 8192;
  huge.stride_bytes = 8192;
  expect_refusal(record({frame(0, huge)}), "do not make a frame of 8192 x 8192");
  expect_refusal(chunk("zstd", 1ULL << 40, ""), "larger than 256 MiB");
  expect_refusal(chunk("zstd", 1000, "nonsense"), "a chunk is damaged");
  expect_refusal(chunk("lz4", 1000, "nonsense"), "a chunk is damaged");
  expect_refusal(chunk("bz2", 1000, "nonsense"), "neither zstd nor lz4");
  EXPECT_EQ(allocations_, 0);
}

TEST_F(Recordings, ANewerFormatIsRefused) {
  std::string bytes = record({frame(0, raw(pixels_))});
  bytes[bytes.find('1', bytes.find(kRecordingVersionKey))] = '9';
  expect_refusal(bytes, "newer format");
}

TEST_F(Recordings, RotateWithinTheCapAndDeleteOnlyTheirOwnOldest) {
  const std::string own = record({frame(0, raw(pixels_))});
  const std::vector<std::string> strangers = {
      folder_.write("tagd-00000003.mcap", "somebody else's"), folder_.write("final.mcap", own),
      folder_.write("tagd-00000001.mcap.kept", own), folder_.path("tagd-00000004.mcap")};
  fs::create_symlink("final.mcap", strangers.back());
  const std::string oldest = folder_.write("tagd-00000002.mcap", own);
  const auto settings = std::make_shared<std::vector<Attachment>>(1, Attachment{"a", "", "text"});

  Recorder recorder({folder_.path(), 8000, 40'000});
  for (int number = 0; number < 300; ++number) {
    FrameRecord one = frame(number, raw(pixels_));
    one.attachments = settings;
    recorder.write(one);
    std::uintmax_t total = 0;
    for (const fs::path& path : fs::directory_iterator(folder_.path())) {
      if (path.filename() >= "tagd-00000005") total += fs::file_size(path);
    }
    ASSERT_LE(total, 40'000);
  }
  EXPECT_FALSE(fs::exists(oldest));
  for (const std::string& path : strangers) EXPECT_TRUE(fs::remove(path));
  for (const fs::path& path : fs::directory_iterator(folder_.path())) {
    EXPECT_THAT(read_file(path), HasSubstr("text"));
  }
  const std::vector<ReadFrame> kept = read_path(folder_.path()).frames;
  ASSERT_GT(kept.size(), 30);
  EXPECT_EQ(kept.front().index + kept.size(), 300);
}

TEST_F(Recordings, AFullDiskKeepsWhatWasWrittenAndRecordingGoesOnLater) {
  Recorder recorder({folder_.path()});
  const auto writes = [&] {
    return message_of<Error>([&] { recorder.write(frame(0, raw(pixels_))); }).empty();
  };
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small = {3000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  int written = 0;
  while (written < 100 && writes()) ++written;
  setrlimit(RLIMIT_FSIZE, &usual);

  ASSERT_LT(written, 100);
  EXPECT_TRUE(eventually(writes));
  EXPECT_EQ(read_path(folder_.path()).frames.size(), written + 1);
}

}  // namespace
}  // namespace tagd
