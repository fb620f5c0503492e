#include <gmock/gmock.h>

#include "tests/support/expectations.h"
#include "tests/support/outputs_fixture.h"

namespace tagd {
namespace {

using testing::HasSubstr;
using WithoutDds = OutputsTest;

TEST_F(WithoutDds, TheSettingsAreKnownAndAskingForRos2NamesTheCure) {
  EXPECT_NO_THROW(settings_with("ros2: {domain: off, node: /vision}"));
  for (const Flags& flags : {Flags{{"ros2", "0"}}, Flags{{"source", "ros2:/image"}}}) {
    EXPECT_THAT(message_of<SettingsError>([&] { load_settings({}, flags); }),
                HasSubstr("install cyclonedds-dev and build with -DTAGD_ROS2=ON"));
  }
}

}  // namespace
}  // namespace tagd
