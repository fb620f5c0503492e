#include "pipeline/ros2/peer_clock.h"

#include <gmock/gmock.h>

namespace tagd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;
using testing::HasSubstr;

constexpr nanoseconds kLead = 1'700'000'000s;

class PeerClockTest : public testing::Test {
 protected:
  /// Gives the error in the last frame's time. Frames are sent 10 ms after their capture, and most
  /// are long on their way.
  nanoseconds run_for_3_s(nanoseconds clock_error, std::optional<nanoseconds> stamp = {}) {
    nanoseconds error = {};
    for (int frame = 0; frame < 90; ++frame) {
      now_ += 33ms;
      const nanoseconds date = now_ + kLead + clock_error;
      const DdsMessage message = {{}, {}, 1000, date + 10ms, now_ + (frame % 5 == 3 ? 11ms : 40ms)};
      error = clock_.time_of(stamp.value_or(date), message, kLead) - now_;
    }
    return error;
  }

  nanoseconds now_ = 100s;
  PeerClock clock_;
};

TEST_F(PeerClockTest, BelievesAClockThatAgrees) {
  EXPECT_EQ(run_for_3_s(0s), 0s);
  EXPECT_EQ(clock_.complaint(), "");
}

TEST_F(PeerClockTest, CorrectsAndNamesOneThatDoesNotUntilItIsSet) {
  EXPECT_EQ(run_for_3_s(-50ms), 1ms);
  EXPECT_THAT(clock_.complaint(), HasSubstr("0.051 s behind"));
  EXPECT_EQ(run_for_3_s(3600s), 1ms);
  EXPECT_THAT(clock_.complaint(), testing::ContainsRegex("3599\\.9.. s ahead"));
  EXPECT_EQ(run_for_3_s(0s), 0s);
  EXPECT_EQ(clock_.complaint(), "");
}

TEST_F(PeerClockTest, TimesByArrivalWhatHasNoStampOfTheLastSeconds) {
  for (const nanoseconds stamp : {0ns, nanoseconds(12s), nanoseconds::max(), nanoseconds::min()}) {
    EXPECT_EQ(run_for_3_s(0s, stamp), 40ms);
    EXPECT_THAT(clock_.complaint(), HasSubstr("timed by its arrival"));
  }
}

}  // namespace
}  // namespace tagd
