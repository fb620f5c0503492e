#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <latch>

#include "outputs/jsonl/jsonl_output.h"
#include "outputs/recording/record_table.h"
#include "outputs/recording/recording_output.h"
#include "tests/support/expectations.h"
#include "tests/support/outputs_fixture.h"

namespace tagd {
namespace {

using RecordOutput = OutputsTest;
using JsonlOutput = OutputsTest;

TEST_F(RecordOutput, AStuckDiskCostsBoundedMemoryAndCountedFrames) {
  std::latch release(1);
  RecordingOutput output([&](const RecordOptions&, const FrameRecord&) { release.wait(); });
  output.notify(SettingsApplied{settings_with("record: {folder: out}"), kRecord.rows});
  for (int i = 0; i < 100; ++i) output.publish({frame_, report_, true});
  const std::int64_t room = RecordingOutput::kMaxQueuedBytes / black_.size();
  EXPECT_EQ(output.status()->queued, room);
  EXPECT_EQ(output.status()->dropped, 100 - room);

  release.count_down();
  EXPECT_TRUE(eventually([&] { return output.status()->written == room; }));
  EXPECT_TRUE(eventually([&] {
    output.publish({frame_, report_});
    return output.status()->written > room;
  }));
}

TEST_F(RecordOutput, APauseEndsTheFile) {
  std::vector<bool> ends;
  RecordingOutput output(
      [&](const RecordOptions&, const FrameRecord& frame) { ends.push_back(frame.ends_file); });
  output.notify(SettingsApplied{settings_with("record: {folder: out}"), kRecord.rows});
  for (const bool is_on : {false, true, false, true}) {
    output.notify(RecordingAsked{{}, is_on});
    for (int i = 0; i < 2; ++i) output.publish({frame_, report_});
  }
  EXPECT_TRUE(eventually([&] { return output.status()->written == 5; }));
  EXPECT_THAT(ends, testing::ElementsAre(false, false, true, false, false));
}

TEST_F(RecordOutput, TheRobotsSwitchHoldsForANewFolderUntilTheSettingChanges) {
  apply("record: {folder: one, enabled: false}");
  EXPECT_EQ(status().state, "paused");
  outputs_.notify(RecordingAsked{{}, true});
  publish();
  apply("record: {folder: other, enabled: false}");
  EXPECT_EQ(status().state, "recording");
  publish();
  EXPECT_TRUE(eventually([&] { return status().written == 2; }));
  EXPECT_THAT(read_file(folder_.path("one/tagd-00000001.mcap")), testing::EndsWith("MCAP0\r\n"));
  EXPECT_FALSE(read_file(folder_.path("other/tagd-00000001.mcap")).empty());

  outputs_.notify(RecordingAsked{{}, false});
  apply("record: {folder: other, enabled: true}");
  EXPECT_EQ(status().state, "recording");
}

TEST_F(RecordOutput, TheRobotCannotRecordWhereNobodyAskedForIt) {
  apply("state_folder: state");
  outputs_.notify(RecordingAsked{{}, true});
  publish();
  outputs_.close();
  EXPECT_THAT(outputs_.status(), testing::IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(folder_.path("state")));
}

TEST_F(JsonlOutput, AReaderThatNeverReadsHoldsUpNeitherACameraNorTheEnd) {
  const std::string pipe = folder_.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDWR | O_CLOEXEC);
  apply("jsonl: pipe");
  for (int i = 0; i < 20'000; ++i) publish();
  EXPECT_LE(status().queued, kMaxQueuedLines + 1);
  outputs_.close();
  EXPECT_GT(status().dropped, 0);
  EXPECT_EQ(status().written + status().dropped, 20'000);
  close(reader);
}

TEST_F(JsonlOutput, AFileThatCannotBeMadeAtFirstIsMadeLaterForALiveCamera) {
  const std::string path = folder_.path("late/results.jsonl");
  EXPECT_THROW(outputs_.apply(load_settings({}, {{"jsonl", path}})), Error);
  apply("jsonl: late/results.jsonl");
  publish();
  EXPECT_TRUE(eventually([&] { return !status().problem.empty(); }));
  folder_.write("late/other", "");
  EXPECT_TRUE(eventually([&] {
    publish();
    return status().problem.empty();
  }));
  EXPECT_THAT(read_file(path), testing::StartsWith("{\"source\""));
}

TEST_F(OutputsTest, TheRobotsExclusionsLastUntilNetworkTablesIsSwitchedOff) {
  apply("networktables: {server: '127.0.0.1:1'}");
  inputs_.add(ExcludedTags{{}, {4}});
  apply("networktables: {server: '127.0.0.1:1', table: /other}");
  EXPECT_THAT(inputs_.excluded_ids(), testing::ElementsAre(4));
  apply("");
  EXPECT_THAT(inputs_.excluded_ids(), testing::IsEmpty());
}

}  // namespace

}  // namespace tagd
