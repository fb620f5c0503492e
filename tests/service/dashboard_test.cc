#include <gmock/gmock.h>

#include <filesystem>

#include "formats/image/image_readers.h"
#include "service/daemon/daemon.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"
#include "tests/support/websocket_client.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kSettings = R"(detector: {backend: cpu, threads: 1}
listen: 127.0.0.1:0
cameras:
  - {name: front, source: /dev/front, hung_after_ms: 60000}
  - {name: rear, source: /dev/rear, hung_after_ms: 60000, gain: 5}
state_folder: state
)";

const auto kOk = StartsWith("HTTP/1.1 200");

class DashboardTest : public testing::Test {
 protected:
  void start(const std::string& more_yaml = "", const Flags& flags = {}) {
    daemon_.reset();
    const std::string path = folder_.write("tagd.yaml", kSettings + more_yaml);
    daemon_.emplace([=, this] { return fakes_.plugged_into(load_settings(path, flags)); });
    ASSERT_TRUE(eventually([&] { return is_healthy(daemon_->status()); }));
  }

  [[nodiscard]] std::uint16_t port() const { return daemon_->http_address()->port; }
  [[nodiscard]] std::string get(const std::string& path) const { return http_get(port(), path); }

  std::string patch(const std::string& json, const std::string& headers = "") {
    auto response = std::async(http_request, port(), "PATCH", "/api/overrides", json, headers);
    while (response.wait_for(5ms) != std::future_status::ready) daemon_->poll();
    return response.get();
  }

  [[nodiscard]] bool gets_control(int camera, const std::string& name,
                                  std::optional<std::int64_t> value) const {
    return eventually([&] {
      const auto controls = daemon_->status().cameras.at(camera).facts.controls;
      return controls.contains(name) ? controls.at(name) == value : !value;
    });
  }

  [[nodiscard]] bool records_a_frame() const {
    return eventually([&] { return daemon_->status().outputs.at(0).written > 0; });
  }

  TempFolder folder_;
  FakeCamera front_;
  FakeCamera rear_;
  FakeCameras fakes_{{{"/dev/front", &front_}, {"/dev/rear", &rear_}}};
  std::optional<Daemon> daemon_;
};

TEST_F(DashboardTest, ServesItsOwnFilesAndNoOthers) {
  start();
  EXPECT_THAT(get("/"), AllOf(HasSubstr("text/html"), HasSubstr("<title>tagd</title>"),
                              HasSubstr("Content-Security-Policy: default-src 'self'")));
  EXPECT_THAT(get("/main.js"), HasSubstr("text/javascript"));
  EXPECT_THAT(get("/tagd.yaml"), StartsWith("HTTP/1.1 404"));
  for (const char* path : {"/api/results", "/api/previews"}) {
    for (const char* headers : {"Host: a.example\r\n", "Host: localhost\r\nOrigin: null\r\n"}) {
      EXPECT_THAT(message_of<std::runtime_error>(
                      [&] { const WebSocketClient client(port(), path, headers); }),
                  StartsWith("HTTP/1.1 403"));
    }
  }
}

TEST_F(DashboardTest, APreviewCarriesTheResultOfItsOwnFrameAtACappedRate) {
  start();
  const std::chrono::nanoseconds begin = monotonic_now();
  WebSocketClient viewer(port(), "/api/previews");
  constexpr int kCount = 12;
  Detector detector({.backend = Backend::kCpu, .threads = 1});
  PixelPool pool;
  for (int i = 0; i < kCount; ++i) {
    const std::string message = viewer.receive().value();
    const std::string line = message.substr(0, message.find('\n'));
    const std::vector<std::uint8_t> jpeg(message.begin() + std::ssize(line) + 1, message.end());
    const int id = detector.detect(decode_jpeg(jpeg, pool).view).detections.at(0).id;
    EXPECT_THAT(line, HasSubstr("\"id\":" + std::to_string(id) + ','));
  }
  EXPECT_GE(monotonic_now() - begin, (kCount / 2 - 2) * Previewer::kInterval);
}

TEST_F(DashboardTest, GivesASnapshotOfACameraThatStreams) {
  start();
  EXPECT_THAT(body_of(get("/api/snapshot?camera=rear")), StartsWith("\x89PNG"));
  EXPECT_THAT(get("/api/snapshot?camera=side"), StartsWith("HTTP/1.1 404"));
  rear_.fault = Fault::kUnplugged;
  ASSERT_TRUE(eventually([&] { return !is_healthy(daemon_->status()); }));
  EXPECT_THAT(get("/api/snapshot?camera=rear"), HasSubstr("the camera is down"));
}

TEST_F(DashboardTest, StreamsACameraAsMjpegInTheSizeThatIsAskedFor) {
  start();
  LoopbackClient viewer(port());
  viewer.send(
      "GET /api/stream?camera=rear&resolution=200x200&fps=-1 HTTP/1.1\r\nHost: localhost\r\n\r\n");
  const std::string head = "--picture\r\nContent-Type: image/jpeg\r\nContent-Length: ";
  std::string bytes;
  while (bytes.find(head) == bytes.rfind(head)) ASSERT_TRUE(viewer.receive_some(bytes));
  EXPECT_THAT(bytes, AllOf(kOk, HasSubstr("multipart/x-mixed-replace;boundary=picture")));

  const std::string part = body_of(bytes).substr(head.size());
  const std::string jpeg = body_of(part).substr(0, std::stoul(part));
  PixelPool pool;
  EXPECT_EQ(decode_jpeg(std::vector<std::uint8_t>(jpeg.begin(), jpeg.end()), pool).view.width, 160);
  EXPECT_THAT(get("/api/stream?camera=side"), StartsWith("HTTP/1.1 404"));
}

TEST(Streams, OnlySoManyAreOpenAndAViewerThatLeavesMakesRoom) {
  MjpegStreams streams;
  const auto open = [&] { return streams.open("front", {"GET", "/api/stream"}); };
  std::vector<HttpResponse> viewers(MjpegStreams::kMaxViewers);
  std::ranges::generate(viewers, open);
  EXPECT_EQ(open().status, 503);
  viewers.clear();
  streams.show("front", {});
  EXPECT_FALSE(streams.has_viewers());
  EXPECT_EQ(open().status, 200);
}

TEST(Snapshots, OnlySoManyWaitAndNoneForEver) {
  Previewer previewer;
  std::vector<std::future<HttpResponse>> waiting(Previewer::kMaxWaitingSnapshots);
  for (auto& response : waiting)
    response = std::get<std::future<HttpResponse>>(previewer.snapshot("silent"));
  EXPECT_EQ(std::get<HttpResponse>(previewer.snapshot("silent")).status, 503);
  for (auto& response : waiting) EXPECT_EQ(response.get().status, 504);
  EXPECT_TRUE(std::holds_alternative<std::future<HttpResponse>>(previewer.snapshot("silent")));
}

TEST_F(DashboardTest, ChangesAndRestoresControlsWithoutReopeningACamera) {
  start();
  EXPECT_THAT(patch(R"({"cameras": {"rear": {"exposure_ms": 2.5, "gain": 40}}})"), kOk);
  EXPECT_TRUE(gets_control(1, "exposure_time_absolute", 25) && gets_control(1, "gain", 40));
  EXPECT_THAT(get("/api/dashboard"),
              HasSubstr(R"("gain":{"least":0.0,"most":100.0,"value":40.0})"));
  EXPECT_THAT(patch(R"({"cameras": {"rear": {"exposure_ms": null, "gain": null}}})"), kOk);
  EXPECT_TRUE(gets_control(1, "exposure_time_absolute", {}) && gets_control(1, "gain", 5));
  EXPECT_THAT(get("/api/dashboard"), Not(HasSubstr(R"("value":2.5)")));
  EXPECT_EQ(front_.opens + rear_.opens, 2);
  EXPECT_EQ(read_file(folder_.path("tagd.yaml")), kSettings);
}

TEST_F(DashboardTest, AChangeMadeWhileACameraIsDownAppliesWhenItReturns) {
  start();
  ASSERT_THAT(patch(R"({"cameras": {"rear": {"exposure_ms": 2.5}}})"), kOk);
  ASSERT_TRUE(gets_control(1, "exposure_time_absolute", 25));
  rear_.fault = Fault::kUnplugged;
  ASSERT_TRUE(eventually([&] { return !is_healthy(daemon_->status()); }));
  ASSERT_THAT(patch(R"({"cameras": {"rear": {"exposure_ms": null, "gain": 40}}})"), kOk);
  rear_.fault = Fault::kNone;
  EXPECT_TRUE(gets_control(1, "gain", 40) && gets_control(1, "exposure_time_absolute", {}));
}

TEST_F(DashboardTest, AnOverrideOutlastsAReloadAndARestartButYieldsToAFlag) {
  start();
  ASSERT_THAT(patch(R"({"cameras": {"rear": {"gain": 40}}})"), kOk);
  EXPECT_EQ(read_file(folder_.path("state/overrides.json")),
            "{\"cameras\":{\"rear\":{\"gain\":40}},\"version\":1}\n");
  daemon_->reload();
  EXPECT_THAT(get("/api/overrides"), HasSubstr("\"gain\":40"));
  start();
  EXPECT_TRUE(gets_control(1, "gain", 40));
  start("", {{"gain", "7"}});
  EXPECT_TRUE(gets_control(1, "gain", 7));
}

TEST_F(DashboardTest, RefusesABadChangeWholeAndSaysWhy) {
  start();
  const std::map<std::string, std::string> causes = {
      {"", "not valid JSON"},
      {std::string(4000, '[') + std::string(4000, ']'), "nested too deeply"},
      {"[]", "must be a JSON object"},
      {R"({"listen": "off"})", "but not listen"},
      {R"({"detector": {}})", "but not detector"},
      {R"({"cameras": {"side": {"gain": 1}}})", "'side' is not a camera"},
      {R"({"cameras": {"rear": {"gain": 1.5}}})", "a whole number"},
      {R"({"cameras": {"rear": {"exposure_ms": 0}}})", "from 0.1 to 100"},
      {R"({"cameras": {"rear": {"gain": 1}}, "record": {"enabled": 1}})", "true or false"}};
  for (const auto& [json, cause] : causes) {
    EXPECT_THAT(patch(json), AllOf(StartsWith("HTTP/1.1 400"), HasSubstr(cause)));
  }
  EXPECT_EQ(body_of(get("/api/overrides")), "{\"version\":1}\n");
  EXPECT_FALSE(fs::exists(folder_.path("state")));
}

TEST_F(DashboardTest, ADamagedFileIsReportedAndKept) {
  for (const std::string text : {"", R"({"cameras": {"re)", R"({"version": 2, "new": 1})"}) {
    folder_.write("state/overrides.json", text);
    start();
    EXPECT_THAT(get("/api/dashboard"), HasSubstr("overrides.json are ignored: "));
    EXPECT_THAT(patch(R"({"cameras": {"rear": {"gain": 40}}})"), kOk);
    EXPECT_EQ(read_file(folder_.path("state/overrides.json.bad")), text);
    EXPECT_THAT(get("/api/dashboard"), HasSubstr(R"("overrides_problem":"")"));
  }
}

TEST_F(DashboardTest, AChangeThatCannotBeSavedStillHolds) {
  folder_.write("state", "a file in the folder's place");
  start();
  EXPECT_THAT(patch(R"({"cameras": {"rear": {"gain": 40}}})"),
              AllOf(StartsWith("HTTP/1.1 507"), HasSubstr("Not a directory")));
  EXPECT_TRUE(gets_control(1, "gain", 40));
}

TEST_F(DashboardTest, RecordsIntoTheStateFolderAndServesOnlyRecordings) {
  start();
  ASSERT_THAT(patch(R"({"record": {"enabled": true}})"), kOk);
  ASSERT_TRUE(records_a_frame());
  EXPECT_EQ(body_of(patch(R"({"record": {"enabled": false}})")), "{\"version\":1}\n");
  std::string bytes;
  ASSERT_TRUE(eventually([&] {
    bytes = read_file(folder_.path("state/recordings/tagd-00000001.mcap"));
    return bytes.ends_with("MCAP0\r\n");
  }));
  EXPECT_TRUE(body_of(get("/api/recordings/tagd-00000001.mcap")) == bytes);

  folder_.write("state/recordings/notes.txt", "private");
  fs::create_symlink("notes.txt", folder_.path("state/recordings/tagd-00000002.mcap"));
  EXPECT_EQ(body_of(get("/api/recordings")),
            "[{\"bytes\":" + std::to_string(bytes.size()) +
                ",\"name\":\"tagd-00000001.mcap\",\"protected\":false}]\n");
  for (const std::string name : {"notes.txt", "tagd-00000002.mcap", "../overrides.json", ""}) {
    EXPECT_THAT(get("/api/recordings/" + name), StartsWith("HTTP/1.1 404")) << name;
  }
}

TEST_F(DashboardTest, TheTokenGuardsChangesAndStaysOutOfRecordings) {
  folder_.write("token", "open-sesame\r\n");
  start("token_file: token\nrecord: {folder: out, enabled: false}\n");
  const std::string change = R"({"record": {"enabled": true}})";
  EXPECT_THAT(patch(change), StartsWith("HTTP/1.1 401"));
  EXPECT_EQ(daemon_->status().outputs.at(0).state, "paused");
  EXPECT_THAT(patch(change, "Authorization: Bearer open-sesame\r\n"), kOk);
  ASSERT_TRUE(records_a_frame());
  const std::string bytes = get("/api/recordings/tagd-00000001.mcap");
  EXPECT_NE(bytes.find("overrides.json"), std::string::npos);
  EXPECT_EQ(bytes.find("sesame"), std::string::npos);

  folder_.write("token", "sesame");
  daemon_->reload();
  EXPECT_THAT(daemon_->status().settings_problem,
              AllOf(HasSubstr("token_file: the file must hold"), Not(HasSubstr("sesame"))));
}

}  // namespace
}  // namespace tagd
