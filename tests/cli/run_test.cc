#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>

#include "draw/random_scene.h"
#include "draw/sim_world.h"
#include "tests/support/encoders.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Daemon : public testing::Test {
 protected:
  static constexpr int kFrameCount = 5;

  Daemon() {
    for (int seed = 0; seed < kFrameCount; ++seed) {
      const RenderedFrame frame =
          random_frame({.width = 320, .height = 240, .tag_count = 1, .min_side_px = 60}, seed);
      images_.push_back(frame.image);
      ids_.push_back(frame.truth.at(0).id);
    }
  }

  std::string source_flag(const std::string& rate = "50:1") {
    return "--source=" + folder_.write("video", encode_y4m(images_, rate));
  }

  /// Expects the video's frames in order, from its start and around again.
  void expect_replay(const std::vector<FrameReport>& reports) const {
    for (std::size_t i = 0; i < reports.size(); ++i) {
      EXPECT_EQ(reports[i].frame, i);
      EXPECT_THAT(ids_in(reports[i].result.detections), ElementsAre(ids_[i % kFrameCount]));
    }
  }

  TempFolder folder_;
  std::vector<GrayImage> images_;
  std::vector<int> ids_;
};

TEST_F(Daemon, ReplaysAVideoOnceAtItsPace) {
  const auto start = std::chrono::steady_clock::now().time_since_epoch();
  const Outcome outcome = run_tagd({"run", source_flag("5:1"), "--name=front \"left\""});
  EXPECT_EQ(outcome.status, 0);
  const std::vector<FrameReport> reports = outcome.reports();
  ASSERT_EQ(reports.size(), kFrameCount);
  expect_replay(reports);
  EXPECT_EQ(reports.back().source, "front \"left\"");
  EXPECT_GE(reports.back().capture_ns, (start + 800ms).count());
}

TEST_F(Daemon, ReplaysAnHourWithoutWaitingIntoAFile) {
  const std::string path = folder_.path("out.jsonl");
  Outcome outcome = run_tagd({"run", source_flag("1:900"), "--pace=fast", "--jsonl=" + path});
  EXPECT_EQ(outcome.output, "");
  outcome.output = read_file(path);
  EXPECT_EQ(outcome.reports().size(), kFrameCount);
}

TEST_F(Daemon, LoopsUntilASignalAndThenEndsWell) {
  for (const int signal : {SIGTERM, SIGINT}) {
    Program program({"run", source_flag(), "--loop", "--pace=fast"});
    program.wait_for_lines(3 * kFrameCount);
    const Outcome outcome = program.stop(signal);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.complaints(), testing::IsEmpty());
    expect_replay(outcome.reports());
  }
}

TEST_F(Daemon, FindsTheSimulatedTagsByDefault) {
  Program program({"run"});
  program.wait_for_lines(5);
  const std::array families = {Family::kTag36h11};
  const SimWorld world(families);
  for (const FrameReport& report : program.stop(SIGTERM).reports()) {
    const double time_s = static_cast<double>(report.frame) / 30;
    const std::vector<int> ids = ids_in(report.result.detections);
    EXPECT_EQ(report.source, "sim");
    EXPECT_GE(ids.size(), 2);
    EXPECT_THAT(ids, testing::IsSubsetOf(ids_in(render(world.scene_at(time_s)).truth)));
  }
}

TEST_F(Daemon, PublishesTheWholeFramesOfACutVideoAndFails) {
  const std::string bytes = encode_y4m(images_);
  const std::string path = folder_.write("cut.y4m", bytes.substr(0, bytes.size() / 2));
  const Outcome outcome = run_tagd({"run", "--source=" + path, "--loop"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.reports().size(), 2);
  EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr("cut.y4m: the file is truncated")));
}

TEST_F(Daemon, AFailedStartHarmsNoFile) {
  const std::string old = folder_.write("old.jsonl", "kept");
  const std::string video = folder_.write("match.mp4", "kept");
  EXPECT_EQ(run_tagd({"run", "--source=" + folder_.path("gone"), "--jsonl=" + old}).status, 1);
  EXPECT_EQ(run_tagd({"run", "--source=" + old, "--jsonl=" + old}).status, 2);
  EXPECT_EQ(run_tagd({"run", source_flag(), "--jsonl=" + video}).status, 2);
  EXPECT_EQ(read_file(old), "kept");
  EXPECT_EQ(read_file(video), "kept");
}

TEST_F(Daemon, FailsWithAMessageWhenItsReaderGoes) {
  const std::string pipe = folder_.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int reader = open(pipe.c_str(), O_RDWR | O_CLOEXEC);
  Program program({"run", source_flag(), "--loop"}, {.output_path = pipe});
  close(reader);
  const Outcome outcome = program.wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr("standard output: Broken pipe")));
}

TEST(Log, AFullPipeForBothResultsAndLogHoldsUpNothing) {
  const TempFolder folder;
  const std::string pipe = folder.path("pipe");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const int end = open(pipe.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  while (write(end, "x", 1) == 1) {
  }
  Program program({"run", "--listen=off", "--record=" + folder.path("recordings")}, {pipe, pipe});
  EXPECT_TRUE(eventually([&] { return std::filesystem::exists(folder.path("recordings")); }));
  EXPECT_EQ(program.stop(SIGTERM).status, 0);
  close(end);
}

}  // namespace
}  // namespace tagd
