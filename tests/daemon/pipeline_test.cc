#include "daemon/pipeline.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <limits>
#include <thread>

#include "daemon/bounded_queue.h"
#include "daemon/replay_schedule.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

/// What the queues hold, and one frame in the hands of each stage.
constexpr int kMaxFramesUnderWay = kMaxQueuedFrames + kMaxQueuedReports + 3;

/// Black frames, each of which a test may change or replace by an exception.
struct ScriptedSource : FrameSource {
  std::optional<Frame> next() override {
    if (calls == length) return std::nullopt;
    const int index = calls++;
    Frame frame = pool.take(16, 16);
    std::ranges::fill(frame.bytes(), 0);
    frame.time = index * step;
    script(index, frame);
    return frame;
  }

  int length = std::numeric_limits<int>::max();
  std::chrono::nanoseconds step = 1h;
  std::function<void(int index, Frame&)> script = [](int, Frame&) {};
  std::atomic<int> calls = 0;
  FramePool pool;
};

class PipelineTest : public testing::Test {
 protected:
  void run(Pace pace = Pace::kFast) {
    DetectorOptions on_cpu;
    on_cpu.backend = Backend::kCpu;
    Detector detector(on_cpu);
    const auto publish = [&](const FrameReport& report) {
      reports_.push_back(report);
      after_publishing_();
    };
    run_pipeline(source_, detector, {"front", pace, publish, [&](const auto&) { ++bad_inputs_; }},
                 stop_.get_token());
  }

  ScriptedSource source_;
  std::stop_source stop_;
  std::function<void()> after_publishing_ = [] {};
  std::vector<FrameReport> reports_;
  int bad_inputs_ = 0;
};

TEST_F(PipelineTest, AStalledOutputHoldsCaptureBackAndLosesNothing) {
  source_.length = 200;
  after_publishing_ = [&] {
    while (source_.calls < kMaxFramesUnderWay) std::this_thread::yield();
    EXPECT_LT(source_.calls, std::ssize(reports_) + kMaxFramesUnderWay);
  };
  run();
  ASSERT_EQ(reports_.size(), 200);
  for (int i = 0; i < 200; ++i) EXPECT_EQ(reports_[i].frame, i);
  EXPECT_EQ(reports_.back().source, "front");
  EXPECT_TRUE(std::ranges::is_sorted(reports_, {}, &FrameReport::capture_ns));
}

TEST_F(PipelineTest, AtTheRecordedPaceNoFrameIsEarly) {
  source_.length = 5;
  source_.step = 20ms;
  const auto start = std::chrono::steady_clock::now().time_since_epoch();
  run(Pace::kRecorded);
  ASSERT_EQ(reports_.size(), 5);
  for (int i = 0; i < 5; ++i) EXPECT_GE(reports_[i].capture_ns, (start + i * 20ms).count());
}

TEST_F(PipelineTest, AStopPublishesWhatWasCaptured) {
  after_publishing_ = [&] { stop_.request_stop(); };
  run();
  EXPECT_EQ(reports_.size(), source_.calls);
}

TEST_F(PipelineTest, AStopEndsTheWaitForTheNextFrame) {
  after_publishing_ = [&] { stop_.request_stop(); };
  run(Pace::kRecorded);
  EXPECT_LE(reports_.size(), 2);
}

TEST_F(PipelineTest, BadInputIsReportedAndPassedOver) {
  source_.length = 5;
  source_.script = [](int index, Frame&) {
    if (index % 2 == 1) throw InputError("unreadable");
  };
  run();
  EXPECT_EQ(bad_inputs_, 2);
  EXPECT_EQ(reports_.size(), 3);
}

TEST_F(PipelineTest, AFailureInCaptureComesAfterTheFramesBeforeIt) {
  source_.script = [](int index, Frame&) {
    if (index == 3) throw GpuError("no pinned memory");
  };
  EXPECT_THROW(run(), GpuError);
  EXPECT_EQ(reports_.size(), 3);
}

TEST_F(PipelineTest, AFailureInDetectionEndsAllStages) {
  source_.script = [](int index, Frame& frame) {
    if (index == 3) frame.view.width = 0;
  };
  EXPECT_THROW(run(), InputError);
  EXPECT_EQ(reports_.size(), 3);
}

TEST_F(PipelineTest, AFailureInPublishingEndsAllStages) {
  after_publishing_ = [] { throw Error("disk full"); };
  EXPECT_THROW(run(), Error);
  EXPECT_THROW(run(Pace::kRecorded), Error);
}

TEST(BoundedQueue, OnceClosedTakesNothingAndGivesWhatItHolds) {
  BoundedQueue<int> queue(2);
  EXPECT_TRUE(queue.push(1));
  queue.close();
  EXPECT_FALSE(queue.push(2));
  EXPECT_EQ(queue.pop(), 1);
  EXPECT_EQ(queue.pop(), std::nullopt);
}

TEST(ReplaySchedule, KeepsUnevenStepsAndBridgesALoop) {
  ReplaySchedule schedule;
  EXPECT_EQ(schedule.advance(0ms), 0ms);
  EXPECT_EQ(schedule.advance(10ms), 10ms);
  EXPECT_EQ(schedule.advance(50ms), 50ms);
  EXPECT_EQ(schedule.advance(0ms), 90ms);
  EXPECT_EQ(schedule.advance(10ms), 100ms);
}

TEST(ReplaySchedule, ShowsThirtyImagesASecond) {
  ReplaySchedule schedule;
  EXPECT_EQ(schedule.advance(0ms), 0ms);
  EXPECT_EQ(schedule.advance(0ms), 33'333'333ns);
}

}  // namespace
}  // namespace tagd
