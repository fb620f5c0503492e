#include "outputs/networktables/capture_order.h"

#include <gmock/gmock.h>

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class CaptureOrderTest : public testing::Test {
 protected:
  /// The capture times of the poses that are due once this frame has come.
  std::vector<std::int64_t> arrive(const char* camera, int captured_ms, int now_ms) {
    order_.add(camera, 1ms * captured_ms, RobotPose(), 1ms * now_ms);
    std::vector<std::int64_t> due;
    while (const auto item = order_.take_due(1ms * now_ms)) due.push_back(item->captured / 1ms);
    return due;
  }

  CaptureOrder order_;
};

TEST_F(CaptureOrderTest, APoseWaitsForASlowerCamerasEarlierFrame) {
  EXPECT_THAT(arrive("slow", 0, 30), ElementsAre(0));
  EXPECT_THAT(arrive("quick", 40, 45), IsEmpty());
  EXPECT_THAT(arrive("slow", 33, 63), ElementsAre(33));
  EXPECT_THAT(arrive("slow", 66, 96), ElementsAre(40));
}

TEST_F(CaptureOrderTest, SteadyCamerasThatAreEquallyQuickNeverWait) {
  for (int time_ms = 0; time_ms < 2000; time_ms += 10) {
    const auto due = arrive(std::array{"a", "b", "c", "d"}[time_ms / 10 % 4], time_ms, time_ms + 5);
    if (time_ms > 700) {
      EXPECT_THAT(due, ElementsAre(time_ms));
    }
  }
}

TEST_F(CaptureOrderTest, ASilentCameraIsWaitedForOnlyOnce) {
  arrive("dead", 0, 10);
  EXPECT_THAT(arrive("live", 100, 110), IsEmpty());
  EXPECT_THAT(arrive("live", 300, 310), ElementsAre(100, 300));
  EXPECT_THAT(arrive("live", 320, 330), ElementsAre(320));
}

}  // namespace
}  // namespace tagd
