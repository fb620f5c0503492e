#include <gmock/gmock.h>

#include "service/daemon/daemon.h"
#include "tests/detect/backends.h"
#include "tests/service/results.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"
#include "tests/support/http_client.h"
#include "tests/support/websocket_client.h"

// The whole daemon on each back end. tools/gpu_check runs it on a GPU.

namespace tagd {
namespace {

using testing::HasSubstr;

class WholeDaemon : public BackendTest {
 protected:
  void write_settings(Backend backend, const std::string& yaml) {
    folder_.write("tagd.yaml",
                  "detector: {backend: " + std::string(backend_name(backend)) + "}\n" + yaml);
  }

  void start(Backend backend, const std::string& yaml) {
    daemon_.reset();
    write_settings(backend, yaml);
    daemon_.emplace(
        [this] { return fakes_.plugged_into(load_settings(folder_.path("tagd.yaml"))); });
  }

  [[nodiscard]] bool each_gives(std::int64_t results) {
    return eventually([&] {
      daemon_->poll();
      return std::ranges::all_of(daemon_->status().cameras,
                                 [&](const auto& camera) { return camera.results >= results; });
    });
  }

  /// Without what tells the back ends, or a replay from its run, apart. Sorted.
  std::vector<std::string> results_in(const std::string& name) {
    return comparable_results(folder_.path(name), "backend");
  }

  TempFolder folder_;
  FakeCamera front_{320, 240, 2};
  FakeCamera rear_{320, 240, 2};
  FakeCameras fakes_{{{"/dev/front", &front_}, {"/dev/rear", &rear_}}};
  std::optional<Daemon> daemon_;
};

TEST_P(WholeDaemon, StreamsServesAndReloadsAndTheCpuReplaysItsRecordingExactly) {
  front_.fps = rear_.fps = 20;
  folder_.write("lens.yaml", to_yaml(Lens{320, 240, LensModel::kStandard, 300, 300, 160, 120}));
  const auto cameras = [](const std::string& front, const std::string& rear) {
    return "poses: {tag_size: 0.1}\ncameras:\n  - {name: front, calibration: lens.yaml, source: " +
           front + "}\n  - {name: rear, source: " + rear + "}\n";
  };
  const std::string outputs = "jsonl: live.jsonl\nrecord: {folder: tape}\nlisten: 127.0.0.1:0\n";
  start(GetParam(), outputs + cameras("/dev/front", "/dev/rear"));
  ASSERT_TRUE(each_gives(5));
  const std::uint16_t port = daemon_->http_address()->port;
  EXPECT_THAT(WebSocketClient(port, "/api/results").receive().value(),
              HasSubstr(R"("backend":")" + std::string(backend_name(GetParam()))));
  EXPECT_THAT(WebSocketClient(port, "/api/previews").receive().value(), HasSubstr("\"corners\""));
  EXPECT_THAT(body_of(http_get(port, "/api/snapshot?camera=rear")), testing::StartsWith("\x89PNG"));

  EXPECT_THAT(
      body_of(http_get(port, "/api/status")),
      HasSubstr(GetParam() == Backend::kCuda ? R"("decoder":"gpu")" : R"("decoder":"libjpeg")"));

  write_settings(GetParam(), outputs + cameras("/dev/front", "/dev/rear, format: mjpeg"));
  daemon_->reload();  // One detector is replaced while the other works.
  ASSERT_TRUE(each_gives(5));
  daemon_->stop();
  for (const OutputStatus& output : daemon_->status().outputs) {
    ASSERT_TRUE(output.dropped == 0 || output.name == "websocket") << output.name;
  }

  start(Backend::kCpu,
        "jsonl: replay.jsonl\nlisten: off\n" + cameras("tape, pace: fast", "tape, pace: fast"));
  ASSERT_TRUE(eventually([&] { return daemon_->is_finished(); }));
  EXPECT_THAT(results_in("live.jsonl"), testing::Contains(HasSubstr("\"pose\"")));
  EXPECT_EQ(results_in("replay.jsonl"), results_in("live.jsonl"));
}

TEST_P(WholeDaemon, SearchesOnTheCpuUntilALateGpuIsUsable) {
  std::atomic<bool> is_usable = false;
  folder_.write("tagd.yaml", "listen: off\ncameras: [{source: /dev/front}]\n");
  daemon_.emplace([this] { return fakes_.plugged_into(load_settings(folder_.path("tagd.yaml"))); },
                  [&](const std::stop_token&) { return is_usable ? "" : "no driver yet"; });
  EXPECT_TRUE(each_gives(3));
  EXPECT_EQ(daemon_->status().cameras[0].backend, "cpu");
  EXPECT_THAT(to_json(daemon_->status()), HasSubstr(R"("gpu_problem":"no driver yet")"));
  EXPECT_THAT(summary_line(daemon_->status()), HasSubstr("on the CPU (no driver yet)"));

  is_usable = true;
  EXPECT_TRUE(eventually([&] { return each_gives(3) && daemon_->status().gpu_problem.empty(); }));
  EXPECT_EQ(daemon_->status().cameras[0].backend, backend_name(Detector().backend()));
  EXPECT_TRUE(eventually([&] { return daemon_->status().machine.free_disk_bytes > 0; }));
  EXPECT_THAT(to_prometheus(daemon_->status()), HasSubstr("\ntagd_disk_free_bytes "));
  daemon_.reset();
}

TAGD_ON_BOTH_BACKENDS(WholeDaemon);

}  // namespace

}  // namespace tagd
