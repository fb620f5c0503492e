// What needs no socket: the codecs, the clock, the robots, and PhotonLib's conventions.

#include <gmock/gmock.h>

#include "base/host_port.h"
#include "base/json_message.h"
#include "formats/wpilib/wpilib.h"
#include "outputs/networktables/networktables_table.h"
#include "outputs/networktables/nt_control.h"
#include "outputs/networktables/photon_targets.h"
#include "outputs/networktables/photon_time_sync.h"
#include "outputs/networktables/tagd_topics.h"
#include "tests/support/expectations.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using namespace std::string_view_literals;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

NtUpdate update_of(std::string_view bytes) { return take_nt_update(bytes); }

TEST(NtValues, ReadsTheSpecificationsExampleAndIntegersOfEveryWidth) {
  const NtUpdate example =
      update_of("\x94\x32\xD2\x07\x27\x0E\x00\x01\xCB\x3F\xBF\x97\x24\x74\x53\x8E\xF3"sv);
  EXPECT_EQ(example.id, 50);
  EXPECT_EQ(example.time_us, 120'000'000);
  EXPECT_EQ(std::get<double>(example.value), 0.1234);

  const NtUpdate list =
      update_of("\x94\xFF\x00\x12\x96\x7F\xE0\xCC\xFF\xD0\x80\xCD\x01\x00\xD1\xFF\x00"sv);
  EXPECT_EQ(list.id, -1);
  EXPECT_THAT(std::get<std::vector<std::int64_t>>(list.value),
              ElementsAre(127, -32, 255, -128, 256, -256));
}

TEST(NtValues, RefusesWhatIsCutShortNestedOrTooLong) {
  std::string whole;
  append_nt_value(whole, 300, 1'800'000'000'000'000, NtBytes{"content"});
  EXPECT_EQ(std::get<NtBytes>(update_of(whole).value).bytes, "content");
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(update_of(whole.substr(0, size)), InputError) << size;
  }
  EXPECT_THROW(update_of("\x94\x01\x01\x12\x91\x91\x01"sv), InputError);
  EXPECT_THROW(update_of("\x94\x01\x01\x12\xDD\xFF\xFF\xFF\xFF"sv), InputError);
}

TEST(PeerMessages, SkipUnknownMethodsAndCountBadEntries) {
  const NtControl control = parse_nt_control(
      R"([{"method":"properties","params":{}}, 7, {"method":"announce","params":{"name":"[[["}},
          {"method":"unannounce","params":{"name":"/a\"[","id":3}}])");
  EXPECT_EQ(control.malformed_entries, 2);
  ASSERT_EQ(control.announcements.size(), 1);
  EXPECT_EQ(control.announcements[0].name, "/a\"[");
  EXPECT_FALSE(control.announcements[0].exists);

  const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_NO_THROW(parse_nt_control(nested(kMaxJsonMessageDepth)));
  EXPECT_THROW(parse_nt_control(nested(kMaxJsonMessageDepth + 1)), InputError);
}

RoundTrip trip(std::chrono::nanoseconds sent, std::chrono::nanoseconds there,
               std::chrono::nanoseconds back, std::chrono::nanoseconds offset) {
  return {sent, sent + there + offset, sent + there + back};
}

TEST(ServerClock, KeepsTheBestTripAndFollowsDriftAndSteps) {
  ServerClock clock;
  clock.add(trip(10s, 40ms, 1ms, 500s));
  EXPECT_FALSE(clock.is_settled());
  clock.add(trip(11s, 100us, 100us, 500s));
  for (int i = 0; i < 10; ++i) clock.add(trip(12s + i * 100ms, 9ms, 1ms, 500s));
  EXPECT_TRUE(clock.is_settled());
  EXPECT_EQ(clock.offset(), 500s);

  for (int i = 1; i <= 600; ++i) clock.add(trip(13s + i * 100ms, 200us, 200us, 500s + i * 5us));
  EXPECT_EQ(clock.offset(), 500s + 3ms);

  clock.add(trip(80s, 2ms, 2ms, -70s));
  EXPECT_EQ(clock.offset(), -70s);
}

TEST(ServerClock, TakesAPongInEitherUnitButNotFromAnotherClock) {
  for (const std::chrono::nanoseconds tick : {1000ns, 1ns}) {
    ServerClock clock;
    clock.add(trip(10s, 3ms, 1ms, 500s));
    refine_clock(clock, {11s, static_cast<std::uint64_t>(900s / tick), 11s + 200us});
    refine_clock(clock, {11s, UINT64_MAX, 11s + 200us});
    EXPECT_EQ(clock.offset(), 500s + 1ms);
    refine_clock(clock, {11s, static_cast<std::uint64_t>((511s + 100us) / tick), 11s + 200us});
    EXPECT_EQ(clock.offset(), 500s);
  }
}

std::vector<HostPort> robot_hosts(const std::string& text) {
  return some_robots().parse({Origin::kFlag, "--networktables", text});
}

TEST(Hosts, ATeamsNumberGivesItsRobotsAddresses) {
  EXPECT_EQ(to_string(robot_hosts("766").at(0)), "10.7.66.2:5810");
  EXPECT_EQ(to_string(robot_hosts("10252").at(0)), "10.102.52.2:5810");
  EXPECT_THAT(robot_hosts("0008"), testing::Contains(HostPort{"roboRIO-8-FRC.local", 5810}));
  EXPECT_THAT(robot_hosts("robot.local"), ElementsAre(HostPort{"robot.local", 5810}));
  EXPECT_THAT(robot_hosts("[::1]:99"), ElementsAre(HostPort{"::1", 99}));
  for (const char* team : {"0", "25600", "99999999999"}) {
    EXPECT_THAT(message_of<SettingsError>([&] { robot_hosts(team); }),
                HasSubstr("from 1 to 25599"));
  }
}

/// A tag of a field, as a camera that is tilted upwards sees it.
FrameReport worked_example() {
  TagPose pose;
  pose.pose = {{0.34315, 0.04095, 1.65583}, {0.97638, -0.12854, 0.17216, -0.02267}};
  pose.error_px = 0.1;
  pose.alternative_error_px = 0.4;
  FrameReport report = {.source = "front", .width = 1280, .height = 800, .result = {}};
  report.result.detections = {
      {.id = 1,
       .center = {826.513, 422.260},
       .corners = {
           {{783.837, 469.325}, {875.596, 463.494}, {869.495, 374.859}, {780.231, 383.381}}}}};
  report.poses.tags = {pose};
  report.lens = {1280, 800, LensModel::kStandard, 900, 900, 640, 400};
  return report;
}

TEST(PhotonView, GivesPhotonLibsAnglesAxesAndPixels) {
  const FrameReport report = worked_example();
  const PhotonView view(report);
  const PhotonTarget target = view.targets(report).at(0);
  EXPECT_NEAR(target.yaw_deg, 11.708, 1e-3);
  EXPECT_NEAR(target.pitch_deg, -1.387, 1e-3);
  EXPECT_NEAR(target.area_percent, 0.775, 1e-3);
  EXPECT_THAT(target.best.translation_m, ElementsAre(1.65583, -0.34315, -0.04095));
  EXPECT_THAT(target.best.rotation, ElementsAre(0.17216, 0.12854, 0.02267, 0.97638));
  EXPECT_DOUBLE_EQ(target.ambiguity, 1.0 / 16);
  EXPECT_DOUBLE_EQ(target.corners[0].x, 784.337);
  EXPECT_THAT(view.intrinsics(), ElementsAre(900, 0, 640.5, 0, 900, 400.5, 0, 0, 1));
  const auto& box = target.enclosing_rectangle;
  EXPECT_NEAR(std::hypot(box[0].x - box[2].x, box[0].y - box[2].y), 128, 2);

  const Pose camera = {{10.24771, 7.19658, 0.5}, {0.97638, 0.02267, -0.12854, 0.17216}};
  EXPECT_THAT(camera.compose(target.best).translation_m,
              Pointwise(DoubleNear(1e-3), {11.87798, 7.42478, 0.889}));
  EXPECT_NEAR(yaw_rad(camera), 0.34907, 1e-4);
}

TEST(PhotonView, OneSolutionIsNotAmbiguousAndNoneIsUnknown) {
  FrameReport report = worked_example();
  TagPose& pose = *report.poses.tags[0];
  pose.alternative = pose.pose;
  pose.alternative_error_px = pose.error_px;
  EXPECT_EQ(PhotonView(report).targets(report).at(0).ambiguity, 0);

  const PhotonView calibrated(report);
  report.poses = {};
  report.lens.reset();
  EXPECT_FALSE(calibrated.suits(report));
  EXPECT_EQ(PhotonView(report).targets(report).at(0).ambiguity, -1);
  EXPECT_GT(PhotonView(report).targets(report).at(0).yaw_deg, 5);
  EXPECT_THAT(PhotonView(report).intrinsics(), testing::IsEmpty());
}

TEST(PhotonView, AFisheyeLooksLikeAPinhole) {
  FrameReport report = worked_example();
  report.lens->model = LensModel::kFisheye;
  report.lens->coefficients = {0.1};
  const auto [x, y] = LensMap<double>(*report.lens).project({0.5, -0.25});
  report.result.detections[0].corners[0] = {x, y};
  const PhotonView view(report);
  EXPECT_THAT(view.distortion(), testing::Each(0));
  EXPECT_NEAR(view.targets(report).at(0).corners[0].x, 640.5 + 450, 1e-6);
}

TEST(PhotonView, SendsTheLargestTagsThatAreNotExcluded) {
  FrameReport report = worked_example();
  report.result.detections.clear();
  for (int id = 0; id < 200; ++id) {
    const double side = id + 8;
    report.result.detections.push_back(
        {.id = id, .corners = {{{0, side}, {side, side}, {side, 0}, {0, 0}}}});
  }
  report.unusable_ids = {199};
  const std::vector<PhotonTarget> targets = PhotonView(report).targets(report);
  ASSERT_EQ(targets.size(), kMaxPhotonTargets);
  EXPECT_EQ(targets.front().id, 198);
}

TEST(StdDevs, AreUselessForWhatIsAmbiguousOrCameFromTheRobot) {
  RobotPose pose;
  for (int axis = 0; axis < 6; ++axis) pose.covariance[axis * 7] = (axis + 1) * (axis + 1);
  EXPECT_THAT(std_devs_of(pose), ElementsAre(1, 2, 6));
  pose.heading_used = true;
  EXPECT_THAT(std_devs_of(pose), ElementsAre(1, 2, kUselessStdDev));
  pose.ambiguous = true;
  EXPECT_THAT(std_devs_of(pose), testing::Each(kUselessStdDev));
}

}  // namespace
}  // namespace tagd
