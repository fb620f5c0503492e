#include <gmock/gmock.h>

#include "pipeline/status/camera_monitor.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(CameraMonitor, RateAndPercentilesCoverTheLatestResults) {
  CameraMonitor monitor("front", "cpu");
  monitor.set_state(CameraState::kStreaming);
  std::chrono::nanoseconds now = 100s;
  for (int i = 0; i < 500; ++i) monitor.count_result(now - 9s, now);
  for (int i = 1; i <= 1024; ++i) {
    now += 10ms;
    monitor.count_result(now - i * 1ms, now);
  }
  const CameraStatus status = monitor.status(now);
  EXPECT_DOUBLE_EQ(status.fps, 100);
  EXPECT_EQ(status.latency_ms->p50, 512);
  EXPECT_EQ(status.latency_ms->p99, 1014);
  EXPECT_EQ(status.latency_ms->max, 1024);
  EXPECT_EQ(monitor.status(now + 3s).fps, 0);
}

TEST(CameraMonitor, AVerySlowCameraHasARate) {
  CameraMonitor monitor("front", "cpu");
  monitor.set_state(CameraState::kStreaming);
  for (const auto time : {100s, 104s, 108s}) monitor.count_result(time, time);
  EXPECT_DOUBLE_EQ(monitor.status(111s).fps, 0.25);
  EXPECT_EQ(monitor.status(117s).fps, 0);
}

TEST(CameraMonitor, AnOutageCountsOnceWhateverItsCauses) {
  CameraMonitor monitor("front", "cpu");
  EXPECT_TRUE(monitor.set_state(CameraState::kDown, "unplugged"));
  EXPECT_FALSE(monitor.set_state(CameraState::kDown, "unplugged"));
  EXPECT_TRUE(monitor.set_state(CameraState::kDown, "missing"));
  EXPECT_EQ(monitor.status(0s).outages, 1);
}

TEST(Status, ANameStaysTextAndACountStaysWhole) {
  ServiceStatus status;
  status.cameras.emplace_back().name = "a\"} 1\n\\\xff";
  status.cameras[0].drops.stale = 123'456'789'012;
  EXPECT_THAT(to_prometheus(status), HasSubstr(R"(tagd_camera_drops_total{camera="a\"} 1\n\\)"
                                               "\uFFFD\",cause=\"stale\"} 123456789012\n"));
  EXPECT_THAT(to_json(status), HasSubstr(R"("name":"a\"} 1\n\\)"
                                         "\uFFFD\""));
  EXPECT_EQ(summary_line(status).find('\n'), std::string::npos);
}

}  // namespace
}  // namespace tagd
