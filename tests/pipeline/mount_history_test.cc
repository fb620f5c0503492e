#include "pipeline/robot/mount_history.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "formats/wpilib/wpilib.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

class Mounts : public testing::Test {
 protected:
  /// A camera 0.3 m from a turret's axis.
  static Pose turret(double angle_rad) {
    return pose_from_angles({}, 0, 0, angle_rad * 180 / std::numbers::pi).compose({{0.3, 0, 0.5}});
  }

  /// From 0 to 2 s, in each loop of a robot.
  void turn(double rad_per_s) {
    for (int loop = 0; loop <= 100; ++loop)
      history_.add(20ms * loop, turret(rad_per_s * loop / 50));
  }

  static void expect_at(const std::optional<SentMount>& mount, double angle_rad) {
    const Pose truth = turret(angle_rad);
    const Pose error = truth.inverse().compose(mount.value().pose.value());
    EXPECT_NEAR(yaw_rad(error), 0, 1e-9);
    EXPECT_LE(std::hypot(error.translation_m[0], error.translation_m[1]),
              mount->sigma.shift_m + 1e-9);
  }

  MountHistory history_;
};

TEST_F(Mounts, AFixedOneHoldsWithoutTheRobotUntilItIsWithdrawn) {
  EXPECT_FALSE(history_.at(1s, true));
  history_.add(1s, turret(1));
  expect_at(history_.at(0s, false), 1);
  history_.add(1h, turret(2));
  expect_at(history_.at(59min, false), 1);
  expect_at(history_.at(2h, false), 2);
  EXPECT_FALSE(history_.at(2h, false)->moves);
  history_.withdraw();
  EXPECT_FALSE(history_.at(2h, true));
}

TEST_F(Mounts, ATurretIsInterpolatedAndCarriedOnWithAGrowingSigma) {
  turn(3);
  for (int time_ms = 0; time_ms <= 2100; time_ms += 7)
    expect_at(history_.at(1ms * time_ms, true), 3e-3 * time_ms);
  EXPECT_LT(history_.at(1010ms, true)->sigma.turn_deg, 0.5);
  EXPECT_GT(history_.at(2080ms, true)->sigma.turn_deg, 3);
}

TEST_F(Mounts, ATurretWhoseSamplesStopAtSpeedIsUnknown) {
  turn(3);
  EXPECT_FALSE(history_.at(2101ms, true).value().pose);
  EXPECT_FALSE(history_.at(-1ms, true).value().pose);
  history_.add(3s, turret(9));
  EXPECT_FALSE(history_.at(2500ms, true).value().pose);
  history_.withdraw();
  EXPECT_FALSE(history_.at(3s, true).value().pose);
}

TEST_F(Mounts, ATurretAtRestHoldsWhileTheRobotIsHeard) {
  turn(0.2);
  expect_at(history_.at(1min, true), 0.4);
  EXPECT_FALSE(history_.at(1min, false).value().pose);
}

TEST_F(Mounts, AWildTimeOrPoseSpoilsNothing) {
  history_.add(1000h, turret(5));
  turn(3);
  EXPECT_THROW(history_.add(2010ms, {{NAN, 0, 0}}), InputError);
  EXPECT_THROW(history_.add(2010ms, {{}, {0, 0, 0, 0}}), InputError);
  EXPECT_THROW(history_.add(2010ms, {{300, 0, 0}}), InputError);
  expect_at(history_.at(2020ms, true), 6.06);
}

}  // namespace
}  // namespace tagd
