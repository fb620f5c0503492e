#include "service/daemon/daemon.h"

#include <gmock/gmock.h>

#include "pipeline/playlist.h"
#include "service/daemon/self_test.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"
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
  Settings load() { return load_settings(folder_.path("tagd.yaml")); }

  void start(const std::string& yaml) {
    folder_.write("tagd.yaml", yaml);
    daemon_.emplace([this] { return load(); }, opener_);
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
      daemon_->tend();
      return camera(index).results > before + 5;
    });
  }

  TempFolder folder_;
  FakeCamera front_;
  FakeCamera rear_;
  CameraOpener opener_ = opener_of({{"/dev/front", &front_}, {"/dev/rear", &rear_}});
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
  reload("# A comment changes nothing.\n" + replaced(kTwoCameras, "gain: 5", "gain: 9"));
  ASSERT_TRUE(streams(1));
  EXPECT_EQ(camera(1).facts.controls.at("gain"), 9);
  EXPECT_EQ(front_.opens, 1);

  reload(replaced(kTwoCameras, "  - {name: rear", "#"));
  EXPECT_EQ(daemon_->status().cameras.size(), 1);
  EXPECT_FALSE(rear_.is_open);
  EXPECT_EQ(front_.opens, 1);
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
  std::optional<HttpServer> other(std::in_place, ListenAddress{.port = 0}, HttpHandler());
  const ListenAddress address = other->address();
  start(replaced(kTwoCameras, "off", to_string(address)));
  EXPECT_TRUE(streams(0));
  EXPECT_EQ(daemon_->http_address(), std::nullopt);
  other.reset();
  daemon_->tend();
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
  FramePool pool;
  const auto source = open_path(folder_.path("out"), pool, "rear");
  while (const std::optional<Frame> frame = source->next()) {
    EXPECT_EQ(frame->topic, "/rear/image/compressed");
    EXPECT_EQ(
        std::ranges::count(rear_.pictures, std::string(frame->jpeg.begin(), frame->jpeg.end())), 1);
  }
}

TEST_F(DaemonTest, TheTrialOfCheckTellsWorkingFromBrokenCameras) {
  rear_.fault = Fault::kNoBandwidth;
  folder_.write("tagd.yaml", kTwoCameras);
  const std::vector<CameraStatus> statuses = try_cameras(load().cameras, opener_);
  EXPECT_EQ(statuses.at(0).state, CameraState::kStreaming);
  EXPECT_THAT(statuses.at(1).problem, HasSubstr("out of bandwidth; try format mjpeg"));
}

}  // namespace
}  // namespace tagd
