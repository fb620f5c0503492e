#include <gmock/gmock.h>

#include "tests/support/expectations.h"
#include "tests/support/outputs_fixture.h"

namespace tagd {
namespace {

using testing::HasSubstr;
using Ros2Settings = OutputsTest;

TEST_F(Ros2Settings, BadNamesAreRefusedWithTheirCause) {
  for (const auto& [yaml, cause] : std::map<std::string, std::string>{
           {"ros2: {domain: 233}", "from 0 to 232"},
           {"ros2: {domain: 0, heading: /imu/9dof}", "starts with a digit"},
           {"ros2: {domain: 0, topics: [/tf]}", "OLD:=NEW"},
           {"ros2: {domain: 0, topics: [/diagnostics:=/tagd/robot_pose]}", "two topics"}}) {
    EXPECT_THAT(message_of<SettingsError>([&, &yaml = yaml] { settings_with(yaml); }),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace tagd
