#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>

#include "base/bytes.h"
#include "draw/random_scene.h"
#include "formats/mcap/mcap_reader.h"
#include "tests/support/encoders.h"
#include "tests/support/expectations.h"
#include "tests/support/http_client.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// Stands where systemd listens, for programs that start while it exists.
class NotifySocket {
 public:
  explicit NotifySocket(const std::string& path) {
    sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = {}};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    EXPECT_EQ(bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    setenv("NOTIFY_SOCKET", path.c_str(), 1);
  }
  NotifySocket(const NotifySocket&) = delete;
  NotifySocket& operator=(const NotifySocket&) = delete;
  ~NotifySocket() {
    unsetenv("NOTIFY_SOCKET");
    close(socket_);
  }

  /// Passes over the messages before the first with this text.
  [[nodiscard]] bool receives(const std::string& text) const {
    return eventually([&] {
      std::string message(4096, '\0');
      return recv(socket_, message.data(), message.size(), MSG_DONTWAIT) > 0 &&
             message.find(text) != std::string::npos;
    });
  }

 private:
  int socket_ = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
};

/// The JSON lines that a recording holds, as if a program had printed them.
std::vector<FrameReport> results_in(const std::string& path) {
  const InputFile file(path);
  McapReader reader(file);
  Outcome printed;
  while (const std::optional<McapMessage> message = reader.next()) {
    if (!message->channel->topic.ends_with("/result")) continue;
    const std::string_view text = ByteReader(message->data.substr(4)).sized();
    printed.output.append(text.substr(0, text.size() - 1)) += '\n';
  }
  return printed.reports();
}

class Service : public testing::Test {
 protected:
  Service() {
    std::vector<GrayImage> images;
    for (int seed = 0; seed < 6; ++seed) {
      images.push_back(
          random_frame({.width = 320, .height = 240, .tag_count = 1, .min_side_px = 60}, seed)
              .image);
    }
    folder_.write("a.y4m", encode_y4m(std::span(images).first(3), "100:1"));
    folder_.write("b.y4m", encode_y4m(std::span(images).last(3), "100:1"));
  }

  std::string config(const std::string& yaml) {
    return "--config=" + folder_.write("tagd.yaml", yaml);
  }

  TempFolder folder_;
};

TEST_F(Service, ARecordingThatWasKilledReplaysToTheSameDetections) {
  const std::string flag = config(R"(cameras:
  - {name: a, source: a.y4m, loop: true}
  - {name: b, source: b.y4m, loop: true})");
  const std::string path = folder_.path("out/tagd-00000001.mcap");
  Program program({"run", flag, "--record=" + folder_.path("out")});
  ASSERT_TRUE(eventually([&] {
    std::error_code missing;
    return std::filesystem::file_size(path, missing) > 4'000'000 && !missing;
  }));
  EXPECT_EQ(program.stop(SIGKILL).status, 128 + SIGKILL);

  std::map<std::int64_t, FrameReport> live;
  for (const FrameReport& report : results_in(path)) live[report.capture_ns] = report;
  ASSERT_GT(live.size(), 1);
  for (const Outcome& replay :
       {run_tagd({"detect", path}),
        run_tagd({"run", flag, "--source=" + path, "--loop=false", "--jsonl=-"})}) {
    EXPECT_EQ(replay.status, 0) << replay.log;
    const std::vector<FrameReport> reports = replay.reports();
    EXPECT_GE(reports.size() + 1, live.size());  // The cut may fall after a result.
    for (const FrameReport& report : reports) {
      EXPECT_EQ(report.frame, live.at(report.capture_ns).frame);
      EXPECT_EQ(report.result.detections, live.at(report.capture_ns).result.detections);
      EXPECT_EQ(report.result.detections.size(), 1);
    }
  }
}

TEST_F(Service, KeepsSystemdInformedAndReloadsOnHangUp) {
  const NotifySocket systemd(folder_.path("notify"));
  Program program({"run", config("cameras: [{name: a, source: /dev/v4l/by-path/none}]")});
  EXPECT_TRUE(systemd.receives("READY=1"));
  EXPECT_TRUE(systemd.receives("STATUS=a: down (/dev/v4l/by-path/none does not exist"));
  EXPECT_TRUE(systemd.receives("WATCHDOG=1"));
  EXPECT_THAT(http_get(program.http_port(), "/healthz"), HasSubstr("503"));

  config("cameras: [{name: b, source: b.y4m, loop: true}]");
  program.send(SIGHUP);
  EXPECT_TRUE(systemd.receives("RELOADING=1"));
  EXPECT_TRUE(systemd.receives("READY=1"));
  EXPECT_TRUE(systemd.receives(" fps"));
  EXPECT_THAT(http_get(program.http_port(), "/metrics"),
              HasSubstr(R"(camera="b",backend="cpu"} 1)"));

  config("cameras: [");
  program.send(SIGHUP);
  EXPECT_TRUE(systemd.receives(" fps; not reloaded: "));
  program.send(SIGTERM);
  EXPECT_TRUE(systemd.receives("STOPPING=1"));
  const Outcome outcome = program.wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, "");
  EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr("a: down"), HasSubstr("not valid YAML")));
}

TEST_F(Service, BadSettingsHaveTheStatusThatStopsRestarts) {
  const Outcome outcome = run_tagd({"run", config("camera: []")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr("tagd.yaml:1: camera: unknown key")));
}

TEST_F(Service, CheckSaysWhatWorksAndWhatToFix) {
  const Outcome good = run_tagd({"check", config("cameras: [{name: a, source: a.y4m}]")});
  EXPECT_THAT(good.output, AllOf(HasSubstr("ok    cpu: found all 8 tags"),
                                 HasSubstr("ok    a: frames of 320x240")));
  const Outcome bad = run_tagd({"check", "--backend=cuda", "--record=" + folder_.path("a.y4m/out"),
                                config("cameras: [{name: a, source: /dev/video999}]")});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.output, AllOf(HasSubstr("FAIL  cuda"), HasSubstr("a: this number can change"),
                                HasSubstr("FAIL  a: /dev/video999 does not exist"),
                                HasSubstr("FAIL  record: this user cannot write")));
  EXPECT_THAT(run_tagd({"check", config("camera: []")}).output, HasSubstr("nearest is 'cameras'"));
}

}  // namespace
}  // namespace tagd
