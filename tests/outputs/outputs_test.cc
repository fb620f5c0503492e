#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <latch>

#include "service/daemon/output_set.h"
#include "tests/support/expectations.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

class Outputs : public testing::Test {
 protected:
  Outputs() { std::ranges::fill(frame_.bytes(), 0); }

  TempFolder folder_;
  Frame frame_ = FramePool().take(1024, 1024);
  FrameReport report_;
};

TEST_F(Outputs, AStuckDiskCostsBoundedMemoryAndCountedFrames) {
  std::latch release(1);
  const auto output = make_recording_output([&](const RecordedFrame&) { release.wait(); });
  for (int i = 0; i < 100; ++i) output->publish({frame_, report_, true});
  const std::int64_t room = kMaxQueuedRecordingBytes / frame_.bytes().size();
  EXPECT_EQ(output->status().queued, room);
  EXPECT_EQ(output->status().dropped, 100 - room);

  release.count_down();
  EXPECT_TRUE(eventually([&] { return output->status().written == room; }));
  output->publish({frame_, report_});
  EXPECT_TRUE(eventually([&] { return output->status().written == room + 1; }));
}

TEST_F(Outputs, APauseEndsTheFile) {
  std::vector<bool> ends;
  const auto output =
      make_recording_output([&](const RecordedFrame& frame) { ends.push_back(frame.ends_file); });
  const auto publish_twice = [&] {
    for (int i = 0; i < 2; ++i) output->publish({frame_, report_});
  };
  for (const bool is_on : {false, true, false, true}) {
    output->switch_recording(is_on);
    publish_twice();
  }
  EXPECT_TRUE(eventually([&] { return output->status().written == 5; }));
  EXPECT_THAT(ends, testing::ElementsAre(false, false, true, false, false));
}

TEST_F(Outputs, TheRecordingSwitchHoldsForANewRecorderUntilTheSettingChanges) {
  PoseHub poses;
  OutputSet outputs(poses);
  Settings settings;
  const auto state_with = [&](const char* folder, bool is_enabled) {
    settings.record = {.folder = folder_.path(folder)};
    settings.is_recording = is_enabled;
    outputs.apply(settings);
    return outputs.status().at(0).state;
  };
  EXPECT_EQ(state_with("one", false), "paused");
  outputs.switch_recording(true);
  EXPECT_EQ(state_with("other", false), "recording");
  outputs.switch_recording(false);
  EXPECT_EQ(state_with("other", true), "recording");
}

TEST_F(Outputs, AReaderThatNeverReadsHoldsUpNeitherACameraNorTheEnd) {
  const std::string pipe = folder_.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDWR | O_CLOEXEC);
  const auto output = make_jsonl_output(pipe, true);
  for (int i = 0; i < 20'000; ++i) output->publish({frame_, report_});
  EXPECT_LE(output->status().queued, kMaxQueuedReports + 1);
  output->close();
  EXPECT_GT(output->status().dropped, 0);
  EXPECT_EQ(output->status().written + output->status().dropped, 20'000);
  close(reader);
}

TEST_F(Outputs, AFileThatCannotBeMadeAtFirstIsMadeLater) {
  const std::string path = folder_.path("late/results.jsonl");
  EXPECT_THROW(make_jsonl_output(path, true), Error);
  const auto output = make_jsonl_output(path, false);
  output->publish({frame_, report_});
  EXPECT_TRUE(eventually([&] { return !output->status().problem.empty(); }));
  folder_.write("late/other", "");
  EXPECT_TRUE(eventually([&] {
    output->publish({frame_, report_});
    return output->status().problem.empty();
  }));
  EXPECT_THAT(read_file(path), testing::StartsWith("{\"source\""));
}

}  // namespace
}  // namespace tagd
