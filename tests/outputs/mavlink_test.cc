#include <gmock/gmock.h>

#include "outputs/mavlink/autopilot.h"
#include "outputs/mavlink/odometer.h"
#include "tests/support/expectations.h"
#include "tests/support/outputs_fixture.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using mavlink::MessageId;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

TEST(MavlinkPackets, AreFoundAmongGarbageHoweverTheStreamIsCut) {
  const std::string beat = to_packet(mavlink::heartbeat(), 1);
  std::string damaged = beat;
  damaged[12] ^= 1;
  const std::string version_1("\xfe\x09\x00\x01\x01\x00\0\0\0\0\x02\x03\x00\x04\x03\xd0\x14", 17);
  const std::string stream = "noise" + beat + damaged + beat + version_1;
  for (const std::size_t piece : {1, 7, 1000}) {
    mavlink::PacketReader reader;
    std::vector<int> firmwares;
    for (std::size_t at = 0; at < stream.size(); at += piece) {
      reader.add(stream.substr(at, piece));
      while (const auto message = reader.next())
        firmwares.push_back(static_cast<int>(firmware_in(*message)));
    }
    EXPECT_THAT(firmwares, ElementsAre(8, 8, 3));
    EXPECT_EQ(reader.malformed(), 2);
  }
}

TEST(Odometer, GivesTheSpeedWithTheBodysAxes) {
  Odometer odometer;
  std::optional<mavlink::Odometry> last;
  // It faces along the layout's y, so x is to its right.
  const auto flying_at = [](double time_s) {
    return PoseEstimate{pose_from_angles({time_s, 2 * time_s, 3 * time_s}, 0, 0, 90)};
  };
  EXPECT_FALSE(odometer.add(0ms, flying_at(0)));
  for (int frame = 1; frame < 30; ++frame)
    last = odometer.add(frame * 20ms, flying_at(0.02 * frame));
  EXPECT_THAT(last.value().speed, Pointwise(DoubleNear(1e-9), mavlink::Six{2, 1, -3, 0, 0, 0}));
  EXPECT_FALSE(odometer.add(570ms, flying_at(0.57))) << "it is older than the last";
  EXPECT_FALSE(odometer.add(5s, flying_at(5))) << "the last is too long ago";
}

TEST(VehicleTrack, InterpolatesAndCarriesOnButNotFar) {
  VehicleTrack track;
  track.add({1000ms, true, true, pose_from_angles({0, 0, 0}, 0, 0, 0), {}});
  track.add({1100ms, true, true, pose_from_angles({1, 0, 0}, 0, 0, 20), {0, 5, 0, 0, 0, 0}});
  EXPECT_NEAR(track.at(1050ms).value().translation_m[0], 0.5, 1e-9);
  EXPECT_NEAR(track.at(1050ms).value().rotation[3], pose_from_angles({}, 0, 0, 10).rotation[3],
              1e-9);
  EXPECT_NEAR(track.at(1200ms).value().translation_m[1], 0.5, 1e-9);
  EXPECT_FALSE(track.at(1400ms));
}

std::string heartbeat_of(std::uint8_t system, mavlink::Firmware firmware) {
  mavlink::Message beat = mavlink::heartbeat();
  beat.payload[5] = static_cast<char>(firmware);
  beat.sender = {system, 1};
  return to_packet(beat, 0);
}

TEST(Autopilot, IsTheWantedOneAndNeverAGroundStation) {
  Autopilot autopilot(2, true, 0s);
  autopilot.receive(heartbeat_of(1, mavlink::Firmware::kArduPilot), true, 0s);
  autopilot.receive(heartbeat_of(2, mavlink::Firmware::kNone), true, 0s);
  EXPECT_FALSE(autopilot.is_there());
  autopilot.receive(heartbeat_of(2, mavlink::Firmware::kPx4), true, 0s);
  EXPECT_TRUE(autopilot.is_there());

  EXPECT_EQ(autopilot.landing_target({{{0, 0, 1}}, true}, 0s), "");
  OutputStatus status;
  autopilot.add_to(status, 4s);
  EXPECT_THAT(status.problem, HasSubstr("PX4 does not tell its local position"));
}

class Landing : public testing::Test {
 protected:
  static TargetFinder finder_for(const std::string& target) {
    return TargetFinder(load_settings(
        {}, {{"source", "sim"}, {"mount", "0,0,0,0,90,0"}, {"landing_target", target}}));
  }

  FrameReport report_ = {
      .source = "sim",
      .result = {{{.id = 7}}},
      .poses = {.tags = {TagPose{{{{1, -2, 10}}}, {{1, -2, 10.1}}}}, .camera = {}, .view = {}}};
};

TEST_F(Landing, AnAmbiguousTargetGivesItsPlaceOnlyIfBothPosesAgreeOnThat) {
  const TargetFinder finder = finder_for("tag36h11:7");
  EXPECT_THAT(finder.find(report_).value().pose.translation_m,
              Pointwise(DoubleNear(1e-9), std::array{2.0, 1.0, 10.0}));
  EXPECT_TRUE(finder.find(report_).value().has_sure_rotation);
  report_.poses.tags[0]->ambiguous = true;
  EXPECT_FALSE(finder.find(report_).value().has_sure_rotation);
  report_.poses.tags[0]->alternative.translation_m[0] = 2;
  EXPECT_FALSE(finder.find(report_));
}

TEST_F(Landing, ATargetThatIsThereTwiceIsNone) {
  report_.result.detections.push_back({.id = 7});
  EXPECT_FALSE(finder_for("7").find(report_));
}

TEST_F(Landing, ATargetThatCouldNeverBePlacedIsRefused) {
  for (const char* target : {"pad", "500", "tag16h5:7"})
    EXPECT_THAT(message_of<SettingsError>([&] { finder_for(target); }),
                HasSubstr("neither a bundle"));
  EXPECT_THAT(message_of<SettingsError>([] {
                load_settings({}, {{"source", "/dev/none"}, {"landing_target", "7"}});
              }),
              HasSubstr("--mount=0,0,0,0,90,0"));
}

TEST_F(Landing, ACameraThatDoesNotLookDownIsWarnedOf) {
  const auto warnings_for = [](const char* mount) {
    const Flags flags = {{"mount", mount}, {"landing_target", "7"}, {"mavlink", "udp:127.0.0.1:9"}};
    return load_settings({}, flags).warnings;
  };
  EXPECT_THAT(warnings_for("0,0,0,0,90,0"), ElementsAre());
  for (const char* mount : {"0,0,0,0,1.57,0", "0,0,0,0,-90,0"})
    EXPECT_THAT(warnings_for(mount), ElementsAre(HasSubstr("no camera looks down")));
}

TEST_F(OutputsTest, BadLinksAreRefusedWithTheirCause) {
  for (const auto& [yaml, cause] : std::map<std::string, std::string>{
           {"mavlink: {link: 'tcp:a:1'}", "udp:HOST:PORT, serial:DEVICE:BAUD"},
           {"mavlink: {link: 'serial:/dev/none'}", "such as 57600"},
           {"mavlink: {link: 'serial:/dev/none:12345'}", "such as 57600"}}) {
    EXPECT_THAT(message_of<SettingsError>([&, &yaml = yaml] { settings_with(yaml); }),
                HasSubstr(cause));
  }
}

}  // namespace
}  // namespace tagd
