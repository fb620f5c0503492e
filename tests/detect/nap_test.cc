#include "detect/backend/nap.h"

#include <gtest/gtest.h>

namespace tagd {
namespace {

using namespace std::chrono_literals;

/// How long the last of these frames was waited for awake; less than 0 if the nap was too long.
Nap::Duration last_spin(Nap& nap, int frames, Nap::Duration frame_time, Nap::Duration lateness) {
  Nap::Duration spin = {};
  for (int i = 0; i < frames; ++i) {
    spin = frame_time - (nap.length() > 0ns ? nap.length() + lateness : 0ns);
    spin > 0ns ? nap.note_wait(spin) : nap.note_oversleep();
  }
  return spin;
}

TEST(Nap, EndsShortlyBeforeTheFrameHoweverLateThreadsWake) {
  for (const Nap::Duration lateness : {0us, 60us, 200us}) {
    Nap nap;
    for (const Nap::Duration frame_time : {3000us, 500us, 1000us}) {
      const Nap::Duration spin = last_spin(nap, 100, frame_time, lateness);
      EXPECT_LT(std::chrono::abs(spin - Nap::kUsualSpin), 5us);
    }
  }
}

TEST(Nap, IsLeftOutForAQuickFrameAndHardlyMovedByOneStall) {
  Nap nap;
  EXPECT_EQ(last_spin(nap, 100, 60us, 50us), 60us);
  last_spin(nap, 100, 1ms, 50us);
  last_spin(nap, 1, 1s, 50us);
  EXPECT_GT(last_spin(nap, 1, 1ms, 50us), 0us);
}

}  // namespace
}  // namespace tagd
