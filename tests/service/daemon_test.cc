#include "service/daemon/daemon.h"

#include <gmock/gmock.h>

#include <sstream>

#include "base/bytes.h"
#include "service/daemon/self_test.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"
#include "tests/support/playlists.h"
#include "tests/support/websocket_client.h"

namespace tagd {
namespace {

using testing::HasSubstr;

constexpr const char* kTwoCameras = R"(detector: {backend: cpu}
listen: off
cameras:
  - {name: front, source: /dev/front, hung_after_ms: 60000}
  - {name: rear, source: /dev/rear, gain: 5}
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class DaemonTest : public testing::Test {
 protected:
  Settings load() { return fakes_.plugged_into(load_settings(folder_.path("tagd.yaml"))); }

  void start(const std::string& yaml) {
    folder_.write("tagd.yaml", yaml);
    daemon_.emplace([this] { return load(); });
  }

  void reload(const std::string& yaml) {
    folder_.write("tagd.yaml", yaml);
    daemon_->reload();
  }

  [[nodiscard]] CameraStatus camera(int index) const { return daemon_->status().cameras.at(index); }
  [[nodiscard]] OutputStatus output(int index) const { return daemon_->status().outputs.at(index); }

  [[nodiscard]] bool streams(int index) {
    const std::int64_t before = camera(index).results;
    return eventually([&] {
      daemon_->poll();
      return camera(index).results > before + 5;
    });
  }

  TempFolder folder_;
  FakeCamera front_;
  FakeCamera rear_;
  FakeCameras fakes_{{{"/dev/front", &front_}, {"/dev/rear", &rear_}}};
  std::optional<Daemon> daemon_;
};

TEST_F(DaemonTest, ACameraThatIsMissingOrStuckDelaysNoOther) {
  rear_.fault = Fault::kUnplugged;
  start(kTwoCameras);
  EXPECT_TRUE(streams(0));
  EXPECT_FALSE(is_healthy(daemon_->status()));

  rear_.fault = Fault::kStuck;
  EXPECT_TRUE(eventually([&] { return rear_.is_open.load(); }));
  EXPECT_TRUE(streams(0));

  rear_.fault = Fault::kNone;
  EXPECT_TRUE(eventually([&] { return is_healthy(daemon_->status()); }));
}

TEST_F(DaemonTest, AReloadRestartsOnlyTheCameraThatChanged) {
  start(kTwoCameras);
  ASSERT_TRUE(streams(0) && streams(1));
  reload("# A comment changes nothing.\n" + replaced(kTwoCameras, "gain: 5", "format: mjpeg"));
  ASSERT_TRUE(streams(1));
  EXPECT_GE(rear_.opens, 2);
  EXPECT_EQ(front_.opens, 1);

  reload(replaced(kTwoCameras, "  - {name: rear", "#"));
  EXPECT_EQ(daemon_->status().cameras.size(), 1);
  EXPECT_FALSE(rear_.is_open);
  EXPECT_EQ(front_.opens, 1);
}

TEST_F(DaemonTest, AControlOrAMountChangesWithoutReopeningAndTheRobotsExclusionsStay) {
  folder_.write("lens.yaml", to_yaml(Lens{160, 120, LensModel::kStandard, 100, 100, 80, 60}));
  folder_.write("layout.json", to_json(Layout{{{.id = front_.ids[0], .pose = {}, .size_m = 0.1}}}));
  const std::string yaml =
      replaced(kTwoCameras, "hung_after_ms",
               "gain: 1, calibration: lens.yaml, mount: {x_m: 1}, hung_after_ms") +
      "poses: {layout: layout.json}\njsonl: out.jsonl\n";
  // How far the camera is from the robot in the last result that has both, or 0.
  const auto mount_m = [&] {
    double distance_m = 0;
    std::istringstream lines(read_file(folder_.path("out.jsonl")));
    for (std::string line; std::getline(lines, line) && !lines.eof();) {
      const FrameReport report = parse_report(line);
      if (!report.robot_pose) continue;
      distance_m =
          report.robot_pose->pose.inverse().compose(report.poses.camera->pose).translation_m[0];
    }
    return distance_m;
  };
  folder_.write("out.jsonl", "");
  start(yaml);
  daemon_->robot_inputs().add(ExcludedTags{monotonic_now(), {500}});
  EXPECT_TRUE(eventually([&] { return std::abs(mount_m() - 1) < 0.1; }));

  reload(replaced(replaced(yaml, "x_m: 1", "x_m: 3"), "gain: 1", "gain: 9"));
  EXPECT_TRUE(eventually([&] { return std::abs(mount_m() - 3) < 0.1; }));
  EXPECT_TRUE(eventually([&] { return camera(0).facts.controls.at("gain") == 9; }));
  EXPECT_EQ(front_.opens, 1);
  EXPECT_THAT(daemon_->status().excluded_tags, testing::ElementsAre(500));
}

TEST_F(DaemonTest, BadSettingsLeaveTheOldOnesInForce) {
  start(kTwoCameras);
  reload(replaced(kTwoCameras, "gain: 5", "gian: 9"));
  EXPECT_THAT(daemon_->status().settings_problem, HasSubstr("tagd.yaml:5: gian: unknown key"));
  reload(replaced(kTwoCameras, "/dev/rear, gain: 5", "gone.y4m"));
  EXPECT_THAT(daemon_->status().settings_problem, HasSubstr("gone.y4m: No such file"));
  ASSERT_TRUE(streams(1));
  EXPECT_EQ(camera(1).facts.controls.at("gain"), 5);
  reload(kTwoCameras);
  EXPECT_EQ(daemon_->status().settings_problem, "");
}

TEST_F(DaemonTest, DetectsNormallyWhenNothingCanBeWritten) {
  start(kTwoCameras + std::string("jsonl: /dev/full\nrecord: {folder: tagd.yaml/below}\n"));
  ASSERT_TRUE(eventually([&] { return output(0).dropped > 0 && output(1).dropped > 0; }));
  EXPECT_TRUE(streams(0) && streams(1));
  EXPECT_THAT(output(0).problem, HasSubstr("No space left"));
  EXPECT_THAT(output(1).problem, HasSubstr("Not a directory"));
}

TEST_F(DaemonTest, ATakenPortStopsNothingAndIsTriedAgain) {
  std::optional<HttpServer> other(std::in_place, HostPort{"127.0.0.1", 0}, HttpHandler());
  const HostPort address = other->address();
  start(replaced(kTwoCameras, "off", to_string(address)));
  EXPECT_TRUE(streams(0));
  EXPECT_EQ(daemon_->http_address(), std::nullopt);
  other.reset();
  daemon_->poll();
  EXPECT_EQ(daemon_->http_address(), address);
}

TEST_F(DaemonTest, SendsResultsOverAWebSocketUntilItStopsListening) {
  start(replaced(kTwoCameras, "off", "127.0.0.1:0"));
  WebSocketClient client(daemon_->http_address()->port, "/api/results");
  EXPECT_THAT(client.receive().value(), testing::MatchesRegex(R"(\{"source":.*"corners".*\})"));
  EXPECT_EQ(output(0).name, "websocket");
  EXPECT_EQ(output(0).state, "1 client");
  reload(kTwoCameras);
  while (client.receive()) continue;
  EXPECT_TRUE(client.was_told_goodbye());
  EXPECT_THAT(daemon_->status().outputs, testing::IsEmpty());
}

TEST_F(DaemonTest, RecordsTheCamerasOwnBytesAndEachVersionOfTheSettings) {
  const std::string yaml = kTwoCameras + std::string("record: {folder: out}\n");
  start(yaml + "# first\n");
  ASSERT_TRUE(streams(0) && streams(1));
  reload(yaml + "# second\n");
  ASSERT_TRUE(streams(0) && streams(1));
  const OutputStatus so_far = output(0);
  ASSERT_TRUE(eventually([&] { return output(0).written >= so_far.written + so_far.queued; }));
  daemon_->stop();
  EXPECT_EQ(output(0).written + output(0).dropped, camera(0).results + camera(1).results);
  daemon_.reset();

  const std::string bytes = read_file(folder_.path("out/tagd-00000001.mcap"));
  ASSERT_NE(bytes.find("# second"), std::string::npos);
  EXPECT_LT(bytes.find("# first"), bytes.find("# second"));
  PixelPool pool;
  const Reading reading = read_all(folder_.path("out"), pool, {{"topic", "rear"}});
  ASSERT_FALSE(reading.frames.empty());
  for (const Frame& frame : reading.frames) {
    EXPECT_EQ(frame.topic, "/rear/image/compressed");
    EXPECT_EQ(std::ranges::count(rear_.pictures, as_text(frame.buffer->jpeg())), 1);
  }
}

TEST_F(DaemonTest, TheTrialOfCheckTellsWorkingFromBrokenCameras) {
  rear_.fault = Fault::kNoBandwidth;
  folder_.write("tagd.yaml", kTwoCameras);
  const std::vector<CameraStatus> statuses =
      try_cameras(load().cameras, std::chrono::seconds(1)).cameras;
  EXPECT_EQ(statuses.at(0).state, CameraState::kStreaming);
  EXPECT_THAT(statuses.at(1).problem, HasSubstr("out of bandwidth; try format mjpeg"));
}

}  // namespace
}  // namespace tagd
