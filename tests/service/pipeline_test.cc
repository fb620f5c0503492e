#include "service/daemon/pipeline.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <latch>

#include "draw/random_scene.h"
#include "service/daemon/replay_schedule.h"
#include "tests/support/encoders.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

class PipelineTest : public testing::Test {
 protected:
  void start() {
    settings_ = fakes_.plugged_into(load_settings({}, flags_)).cameras;
    if (kind_) settings_[0].kind = &*kind_;
    pipeline_.emplace(settings_,
                      PipelineLinks{fusion_, inputs_, [this](const Publication& publication) {
                                      reports_.push_back(publication.report);
                                      after_publishing_();
                                    }});
    pipeline_->start();
  }

  void use_video(int frame_count, const std::string& rate) {
    const std::vector frames(frame_count, GrayImage::filled(16, 16, 0));
    flags_["source"] = folder_.write("video", encode_y4m(frames, rate));
  }

  [[nodiscard]] CameraStatus status() const { return pipeline_->status().at(0); }

  [[nodiscard]] bool gives_more_results() const {
    const std::int64_t before = status().results;
    return eventually([&] { return status().results > before + 2; });
  }

  [[nodiscard]] bool goes_down_with(const std::string& problem) const {
    return eventually([&] {
      const CameraStatus now = status();
      return now.state == CameraState::kDown && now.problem.find(problem) != std::string::npos;
    });
  }

  void stop_and_expect_balance() {
    pipeline_->stop();
    EXPECT_EQ(status().results, reports_.size());
    EXPECT_EQ(status().frames_in, status().results + status().drops.total());
    EXPECT_TRUE(std::ranges::is_sorted(reports_, {}, &FrameReport::frame));
  }

  TempFolder folder_;
  FakeCamera camera_;
  FakeCameras fakes_{{{"/dev/fake", &camera_}}};
  Flags flags_ = {{"name", "front"}, {"source", "/dev/fake"}, {"backend", "cpu"}};
  std::optional<SourceKind> kind_;  ///< In place of the fake's.
  std::vector<CameraSettings> settings_;
  Fusion fusion_;
  RobotInputLog inputs_;
  std::function<void()> after_publishing_ = [] {};
  std::vector<FrameReport> reports_;  ///< Read them only after the stop.
  std::optional<Pipeline> pipeline_;
};

struct Outage {
  const char* name;
  Fault fault;
  const char* problem;
};

void PrintTo(const Outage& outage, std::ostream* stream) { *stream << outage.name; }

class OutageTest : public PipelineTest, public testing::WithParamInterface<Outage> {};

TEST_P(OutageTest, IsReportedAsDownWithoutResultsAndHeals) {
  start();
  ASSERT_TRUE(gives_more_results());
  camera_.fault = GetParam().fault;
  ASSERT_TRUE(goes_down_with(GetParam().problem)) << status().problem;
  const std::int64_t results = status().results;
  std::this_thread::sleep_for(500ms);
  EXPECT_EQ(status().state, CameraState::kDown);
  EXPECT_LE(status().results, results + 2);  // Those that were under way.

  camera_.fault = Fault::kNone;
  ASSERT_TRUE(gives_more_results());
  EXPECT_EQ(status().state, CameraState::kStreaming);
  stop_and_expect_balance();
  for (const FrameReport& report : reports_) {
    ASSERT_EQ(report.result.detections.size(), 1);
    EXPECT_THAT(camera_.ids, testing::Contains(report.result.detections[0].id));
  }
}

INSTANTIATE_TEST_SUITE_P(Faults, OutageTest,
                         testing::Values(Outage{"Unplugged", Fault::kUnplugged, "unplugged"},
                                         Outage{"Hung", Fault::kHung, "sends no frames"},
                                         Outage{"Frozen", Fault::kFrozen, "the same picture"},
                                         Outage{"ErrorFlag", Fault::kErrorFlag, "only corrupt"},
                                         Outage{"HalfFrames", Fault::kHalfFrames, "only corrupt"},
                                         Outage{"Stuck", Fault::kStuck, "does not answer"}),
                         testing::PrintToStringParamName());

TEST_F(PipelineTest, ACameraThatComesLateGetsItsControlsAfterEveryOpen) {
  flags_["exposure_ms"] = "2.5";
  for (const Fault fault : {Fault::kUnplugged, Fault::kNoBandwidth}) {
    camera_.fault = fault;
    start();
    ASSERT_TRUE(goes_down_with(fault == Fault::kUnplugged ? "unplugged" : "out of bandwidth"));
    camera_.fault = Fault::kNone;
    ASSERT_TRUE(gives_more_results());
    EXPECT_EQ(status().facts.controls.at("exposure_time_absolute"), 25);
    pipeline_.reset();
  }
}

TEST_F(PipelineTest, ACoveredLensInTheDarkGivesResultsAndAWarning) {
  camera_.pictures = {encode_jpeg(GrayImage::filled(camera_.width, camera_.height, 3))};
  start();
  ASSERT_TRUE(eventually([&] { return status().results > 80; }));
  EXPECT_EQ(camera_.opens, 1);
  EXPECT_THAT(status().facts.warnings, testing::ElementsAre(testing::HasSubstr("lens covered")));
}

TEST_F(PipelineTest, ACameraOfOneFrameASecondIsNotTakenForHung) {
  camera_.fps = 1;
  start();
  ASSERT_TRUE(gives_more_results());
  EXPECT_EQ(camera_.opens, 1);
}

TEST_F(PipelineTest, RepeatedPicturesPassIfTheSettingsSaySo) {
  flags_["frozen_after_ms"] = "0";
  camera_.fault = Fault::kFrozen;
  start();
  EXPECT_TRUE(gives_more_results());
  EXPECT_EQ(status().drops.frozen, 0);
}

TEST_F(PipelineTest, BehindASlowDetectorTheNewestFrameWinsAndAllAreCounted) {
  std::latch release(1);
  after_publishing_ = [&] { release.wait(); };
  start();
  EXPECT_TRUE(eventually([&] { return status().drops.stale > 20 && pipeline_->is_stalled(); }));
  release.count_down();
  ASSERT_TRUE(gives_more_results());
  EXPECT_TRUE(eventually([&] { return !pipeline_->is_stalled(); }));
  stop_and_expect_balance();
  EXPECT_GT(reports_[1].frame, 20);
  EXPECT_EQ(status().frames_in, camera_.frames_told);
}

TEST_F(PipelineTest, OneThreadDoesAllWhileThereIsTimeAndTwoWhenThereIsNot) {
  std::atomic<bool> is_slow = false;
  std::atomic<bool> is_on_capturing_thread = false;
  after_publishing_ = [&] {
    std::array<char, 16> name = {};
    pthread_getname_np(pthread_self(), name.data(), name.size());
    is_on_capturing_thread = std::string_view(name.data()) == "capture";
    if (is_slow) std::this_thread::sleep_for(60ms);
  };
  camera_.fps = 10;
  start();
  EXPECT_TRUE(eventually([&] { return is_on_capturing_thread.load(); }));
  is_slow = true;
  EXPECT_TRUE(eventually([&] { return !is_on_capturing_thread; }));
  is_slow = false;
  EXPECT_TRUE(eventually([&] { return is_on_capturing_thread.load(); }));
  stop_and_expect_balance();
}

TEST_F(PipelineTest, TheOffsetIsAddedToTheCaptureTime) {
  flags_["exposure_ms"] = "4";
  flags_["time_offset_ms"] = "-7";
  start();
  ASSERT_TRUE(gives_more_results());
  pipeline_->stop();
  EXPECT_EQ(reports_.back().capture_ns, (camera_.last_stamp.load() - 2ms - 7ms).count());
}

TEST_F(PipelineTest, AGpuErrorEndsThePipelineAndIsThrown) {
  kind_ = *kind_of_name("/dev/fake");
  kind_->open = [](const SourceRequest&) -> std::unique_ptr<Source> { throw GpuError("broken"); };
  start();
  ASSERT_TRUE(eventually([&] { return pipeline_->is_finished(); }));
  EXPECT_THROW(pipeline_->check(), GpuError);
}

TEST_F(PipelineTest, AFailureAfterDetectionEndsBothThreads) {
  use_video(50, "30:1");
  after_publishing_ = [] { throw GpuError("broken"); };
  start();
  ASSERT_TRUE(eventually([&] { return pipeline_->is_finished(); }));
  EXPECT_THROW(pipeline_->check(), GpuError);
}

TEST_F(PipelineTest, AReplayWaitsForASlowOutputAndLosesNothing) {
  use_video(50, "1:3600");
  flags_["pace"] = "fast";
  after_publishing_ = [&] {
    std::this_thread::sleep_for(1ms);
    EXPECT_LE(status().frames_in, std::ssize(reports_) + 2);
  };
  start();
  ASSERT_TRUE(eventually([&] { return pipeline_->is_finished(); }));
  stop_and_expect_balance();
  EXPECT_EQ(reports_.size(), 50);
}

TEST_F(PipelineTest, AtTheRecordedPaceNoFrameIsEarly) {
  use_video(5, "50:1");
  const std::chrono::nanoseconds before = monotonic_now();
  start();
  ASSERT_TRUE(eventually([&] { return pipeline_->is_finished(); }));
  ASSERT_EQ(reports_.size(), 5);
  for (int i = 0; i < 5; ++i) EXPECT_GE(reports_[i].capture_ns, (before + i * 20ms).count());
}

TEST_F(PipelineTest, AStopEndsTheWaitForTheNextFrame) {
  use_video(5, "1:900");
  start();
  ASSERT_TRUE(eventually([&] { return status().results == 1; }));
  stop_and_expect_balance();
  EXPECT_LE(reports_.size(), 2);
}

TEST(ReplaySchedule, SkipsAGapThatIsTooLong) {
  ReplaySchedule schedule;
  schedule.advance(0ms, true, 10s);
  EXPECT_EQ(schedule.advance(10ms, false, 10s), 10ms);
  EXPECT_EQ(schedule.advance(1h, false, 10s), 20ms);
}

TEST(ReplaySchedule, KeepsUnevenStepsAndBridgesRunsAndLosesNoTimeToALateFrame) {
  ReplaySchedule schedule;
  EXPECT_EQ(schedule.advance(0ms, true), 0ms);
  EXPECT_EQ(schedule.advance(10ms, false), 10ms);
  EXPECT_EQ(schedule.advance(8ms, false), 10ms);
  EXPECT_EQ(schedule.advance(50ms, false), 50ms);
  EXPECT_EQ(schedule.advance(0ms, true), 90ms);
  EXPECT_EQ(schedule.advance(10ms, false), 100ms);
}

TEST(ReplaySchedule, ShowsThirtyImagesASecond) {
  ReplaySchedule schedule;
  EXPECT_EQ(schedule.advance(0ms, true), 0ms);
  EXPECT_EQ(schedule.advance(0ms, true), 33'333'333ns);
}

}  // namespace
}  // namespace tagd
