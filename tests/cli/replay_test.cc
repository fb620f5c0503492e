#include <gmock/gmock.h>
#include <poll.h>

#include "base/bytes.h"
#include "draw/sim_world.h"
#include "formats/result/json_report.h"
#include "outputs/recording/recorder.h"
#include "tagd/calibration.h"
#include "tests/support/encoders.h"
#include "tests/support/fake_robot.h"
#include "tests/support/program.h"
#include "tests/support/udp_peer.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::HasSubstr;

/// A robot with two cameras, and a bag of its drive that has no turns and is not in order.
class Replays : public testing::Test {
 protected:
  static constexpr int kFramesEach = 4;

  Replays() {
    const SimWorld world(std::to_array({Family::kTag36h11}));
    folder_.write("lens.yaml", to_yaml(SimWorld::lens()));
    folder_.write("room.json", to_json(world.layout()));
    Recorder recorder({folder_.path("bag")});
    for (const auto& [camera, yaw_deg, delay] : {std::tuple("left", 90, 7ms), {"front", 0, 0ms}}) {
      for (int i = 0; i < kFramesEach; ++i) {
        const std::chrono::milliseconds time = 1s + i * 20ms + delay;
        const Scene scene = world.scene_at(1e-3 * static_cast<double>(time.count()),
                                           pose_from_angles({0, 0, 0.8}, 0, 0, yaw_deg));
        const std::string jpeg = encode_jpeg(render(scene).image);
        recorder.write(
            {i, time, {image_message(camera, {as_bytes(jpeg), Compression::kJpeg}, time)}, {}});
      }
    }
  }

  /// `source` is that of each camera.
  std::string config(const std::string& source, const std::string& more = "") {
    return "--config=" + folder_.write("tagd.yaml", more + R"(
detector: {mode: fast}
poses: {layout: room.json}
cameras:
  - {name: front, calibration: lens.yaml, mount: {z_m: 0.8}, source: )" +
                                                        source + R"(}
  - {name: left, calibration: lens.yaml, mount: {z_m: 0.8, yaw_deg: 90}, source: )" +
                                                        source + "}\n");
  }

  /// Without how long they took.
  static std::vector<std::string> results_of(const std::vector<std::string>& arguments) {
    const Outcome outcome = run_tagd(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    std::vector<std::string> results;
    for (FrameReport report : outcome.reports()) {
      report.detect_ms = report.decode_ms = 0;
      results.push_back(to_json(report));
    }
    return results;
  }

  TempFolder folder_;
};

TEST_F(Replays, ATimeOffsetTakesThePlaceOfTheRecordedOne) {
  const auto first_ns = [&](const char* recording, const std::string& flag) {
    return run_tagd({"detect", "--mode=fast", "--topic=front", flag, folder_.path(recording)})
        .reports()
        .at(0)
        .capture_ns;
  };
  EXPECT_EQ(first_ns("bag", "--time_offset_ms=-12.5"), 987'500'000);

  const std::string settings = folder_.write(
      "late.yaml",
      "cameras: [{name: left, source: bag}, {name: front, source: bag, time_offset_ms: -20}]");
  ASSERT_EQ(
      run_tagd({"run", "--config=" + settings, "--mode=fast", "--record=" + folder_.path("again")})
          .status,
      0);
  EXPECT_EQ(first_ns("again", "--threads=1"), 980'000'000);
  EXPECT_EQ(first_ns("again", "--time_offset_ms=-20"), 980'000'000);
  EXPECT_EQ(first_ns("again", "--time_offset_ms=3"), 1'003'000'000);
}

TEST_F(Replays, DetectAndRunFuseAlikeAtAnyPace) {
  const std::vector<std::string> results = results_of({"detect", config("bag")});
  ASSERT_EQ(results.size(), 2 * kFramesEach);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const FrameReport report = parse_report(results[i]);
    EXPECT_EQ(report.source, i % 2 == 0 ? "front" : "left");
    EXPECT_EQ(report.robot_pose.value().cameras.size(), i == 0 ? 1 : 2);
    const Pose truth = SimWorld::robot_at(1e-9 * static_cast<double>(report.capture_ns));
    EXPECT_THAT(report.robot_pose->pose.translation_m,
                testing::Pointwise(testing::DoubleNear(0.05), truth.translation_m));
  }
  for (const char* pace : {"--pace=fast", "--pace=recorded"}) {
    EXPECT_EQ(results_of({"run", config("bag"), "--jsonl=-", pace}), results);
  }
  EXPECT_EQ(results_of({"detect", config("'gst:videotestsrc'"), folder_.path("bag")}), results);
}

TEST_F(Replays, AFolderWithTwoRunsGivesEachAsItRan) {
  std::vector<std::string> as_they_ran;
  for (int run = 0; run < 2; ++run) {
    for (const std::string& result :
         results_of({"run", config("bag", "record: {folder: tape}"), "--jsonl=-"})) {
      as_they_ran.push_back(result);
    }
  }
  ASSERT_EQ(as_they_ran.size(), 4 * kFramesEach);
  EXPECT_EQ(results_of({"detect", config("tape")}), as_they_ran);
  EXPECT_EQ(results_of({"run", config("tape"), "--jsonl=-", "--pace=fast"}), as_they_ran);
}

TEST_F(Replays, DetectSendsAndWritesNothingWhereRunWarns) {
  const FakeRobot robot;
  UdpPeer peer;
  const std::string settings = config(
      "bag",
      "udp: 127.0.0.1:" + std::to_string(peer.port()) +
          "\nnetworktables: {photonlib: off, server: '127.0.0.1:" + std::to_string(robot.port()) +
          "'}\njsonl: out.jsonl\nrecord: {folder: tape}\nlisten: 127.0.0.1:0");
  const Outcome detect = run_tagd({"detect", settings});
  EXPECT_EQ(detect.reports().size(), 2 * kFramesEach);
  EXPECT_THAT(detect.log, testing::Not(HasSubstr("http://")));
  pollfd request = {.fd = peer.descriptor(), .events = POLLIN, .revents = 0};
  EXPECT_EQ(poll(&request, 1, 0), 0);
  EXPECT_EQ(robot.connections, 0);
  EXPECT_FALSE(std::filesystem::exists(folder_.path("out.jsonl")) ||
               std::filesystem::exists(folder_.path("tape")));

  EXPECT_THAT(run_tagd({"run", settings}).complaints(),
              Contains(HasSubstr("old poses for live ones")));
  EXPECT_THAT(peer.receive(), HasSubstr("robot_pose"));
}

TEST_F(Replays, DetectTakesOneTopicOrOneCamera) {
  for (const auto& arguments :
       {std::vector<std::string>{"detect", "--topic=left", folder_.path("bag")},
        {"detect", config("bag"), "--topic=left"},
        {"detect", config("bag"), "--name=left"}}) {
    const std::vector<std::string> results = results_of(arguments);
    EXPECT_EQ(results.size(), kFramesEach);
    EXPECT_THAT(results, testing::Each(HasSubstr(R"("topic":"/left/image/compressed")")));
  }
}

}  // namespace

}  // namespace tagd
