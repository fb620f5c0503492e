#include "pipeline/settings.h"

#include <gmock/gmock.h>

#include "tests/support/expectations.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kRobot = R"(version: 1
detector:
  family: [tag36h11, tag16h5]
  mode: fast
cameras:
  - name: vorn ü
    source: /dev/v4l/by-path/usb-1
    format: mjpeg
    width: 1280
    height: 800
    fps: 120
    exposure_ms: 2.5
    controls:
      power_line_frequency: 0
      brightness: -5
    time_offset_ms: -3
  - name: rear
    source: videos/rear.y4m
    loop: yes
    detector: {mode: best}
jsonl: out.jsonl
listen: "[::1]:80"
record:
  folder: recordings
  max_total_mb: 100
)";

class SettingsTest : public testing::Test {
 protected:
  Settings load(const std::string& yaml, const Flags& flags = {}) {
    return load_settings(folder_.write("etc/tagd.yaml", yaml), flags);
  }

  std::string refusal(const std::string& yaml, const Flags& flags = {}) {
    return message_of<SettingsError>([&] { load(yaml, flags); });
  }

  TempFolder folder_;
};

TEST_F(SettingsTest, ACamerasUsualNameHoldsNoPassword) {
  EXPECT_EQ(load("cameras: [{source: 'gst:rtspsrc location=rtsp://me:p@ss@cam/1 ! x name=a@b'}]")
                .cameras.at(0)
                .name,
            "gst:rtspsrc location=rtsp://cam/1 ! x name=a@b");
}

TEST_F(SettingsTest, ReadsTheOutputsToRobots) {
  const std::string sim = "cameras: [{source: sim}]\n";
  const std::string yaml = sim +
                           "networktables: {server: [a, b:1], table: /left, photonlib: 2027}\n"
                           "udp: [c:2, '[::1]:3']\n";
  const Settings settings = load(yaml);
  EXPECT_THAT(settings.networktables->servers, ElementsAre(HostPort{"a", 5810}, HostPort{"b", 1}));
  EXPECT_EQ(settings.networktables->photon.version, PhotonVersion::k2027);
  EXPECT_THAT(settings.udp, ElementsAre(HostPort{"c", 2}, HostPort{"::1", 3}));

  const Settings by_flags = load(yaml, {{"networktables", "254"}, {"udp", "off"}});
  EXPECT_EQ(by_flags.networktables->servers.at(0).host, "10.2.54.2");
  EXPECT_EQ(by_flags.networktables->table, "/left");
  EXPECT_TRUE(by_flags.udp.empty());
  EXPECT_FALSE(load(yaml, {{"networktables", "off"}}).networktables);

  EXPECT_THAT(refusal(sim + "networktables: {photonlib: 2026}"), HasSubstr("needs a server"));
  EXPECT_THAT(refusal(sim + "networktables: {server: a, table: b}"), HasSubstr("such as /tagd"));
  EXPECT_THAT(refusal(sim + "udp: robot"), HasSubstr(":2: udp: 'robot' needs a port"));
  EXPECT_THAT(refusal(sim + "udp: [a:1, a:1]"), HasSubstr("twice"));
  EXPECT_THAT(refusal(sim, {{"photonlib", "2026"}}), HasSubstr("needs --networktables"));
}

TEST_F(SettingsTest, ReadsEachKindOfValueWithPathsFromTheFile) {
  const Settings settings = load(kRobot);
  const CameraSettings& front = settings.cameras.at(0);
  EXPECT_EQ(front.name, "vorn ü");
  EXPECT_EQ(front.request.height, 800);
  EXPECT_EQ(front.request.exposure_ms, 2.5);
  EXPECT_THAT(front.request.controls, ElementsAre(testing::Pair("power_line_frequency", 0),
                                                  testing::Pair("brightness", -5)));
  EXPECT_EQ(front.time_offset, -3ms);
  EXPECT_EQ(front.detector.mode, Mode::kFast);

  const CameraSettings& rear = settings.cameras.at(1);
  EXPECT_EQ(rear.request.source, folder_.path("etc/videos/rear.y4m"));
  EXPECT_TRUE(rear.loop);
  EXPECT_EQ(rear.detector.mode, Mode::kBest);
  EXPECT_THAT(rear.detector.families, ElementsAre(Family::kTag36h11, Family::kTag16h5));

  EXPECT_EQ(settings.jsonl, folder_.path("etc/out.jsonl"));
  EXPECT_EQ(settings.listen, (ListenAddress{"::1", 80}));
  EXPECT_EQ(settings.record->folder, folder_.path("etc/recordings"));
  EXPECT_EQ(settings.record->max_file_bytes, 25'000'000);
}

TEST_F(SettingsTest, AFileFromWindowsMeansTheSame) {
  std::string windows = "\xef\xbb\xbf";
  for (const char c : std::string(kRobot)) windows += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(load(windows).cameras.at(0).definition, load(kRobot).cameras.at(0).definition);
  EXPECT_EQ(load(windows).jsonl, folder_.path("etc/out.jsonl"));
  EXPECT_THAT(refusal(windows + "lisen: off\r\n"), HasSubstr("tagd.yaml:26: lisen"));
}

TEST_F(SettingsTest, FlagsOverrideTheFileWithPathsFromTheWorkingDirectory) {
  const Settings settings =
      load(kRobot, {{"name", "vorn ü"}, {"fps", "60"}, {"record", "here"}, {"listen", "off"}});
  ASSERT_EQ(settings.cameras.size(), 1);
  EXPECT_EQ(settings.cameras[0].request.fps, 60);
  EXPECT_EQ(settings.record->folder, "here");
  EXPECT_EQ(settings.record->max_total_bytes, 100'000'000);
  EXPECT_EQ(settings.listen, std::nullopt);
  EXPECT_EQ(load(kRobot, {{"record", "off"}}).record, std::nullopt);
  EXPECT_THAT(refusal(kRobot, {{"name", "raer"}}), HasSubstr("the nearest is 'rear'"));
}

TEST_F(SettingsTest, OneRecordingStandsInForEveryCamera) {
  for (const CameraSettings& camera : load(kRobot, {{"source", "match.mcap"}}).cameras) {
    EXPECT_EQ(camera.request.source, "match.mcap");
    EXPECT_EQ(camera.topic, camera.name);
  }
}

TEST_F(SettingsTest, AReplayNeverRecordsOverItsSource) {
  const std::string file = folder_.write("etc/recordings/tagd-00000001.mcap", "");
  for (const std::string& source : {file, folder_.path("etc/recordings")}) {
    EXPECT_THAT(refusal(kRobot, {{"source", source}}), HasSubstr("give --record=off"));
  }
}

TEST_F(SettingsTest, AMistakeGetsItsLineItsCauseAndTheNearestName) {
  const std::string camera = "cameras:\n  - source: /dev/video0\n";
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {camera + "    exposure: 2", "yaml:3: exposure: unknown key.*nearest is 'exposure_ms'"},
      {camera + "    format: mjpg", "yaml:3: format: 'mjpg' .*nearest is 'mjpeg'"},
      {camera + "    fps: fast", "yaml:3: fps: 'fast' is not a number from 0.1 to 2000"},
      {camera + "    fps: .nan", "yaml:3: fps: '.nan' is not a number"},
      {camera + "    exposure_ms: 2,5", "yaml:3: exposure_ms: '2,5' is not a number"},
      {camera + "    gain: 1.5", "yaml:3: gain: '1.5' is not a whole number"},
      {camera + "    gain:", "yaml:3: gain: it has no value"},
      {camera + "    gain: [1]", "yaml:3: gain: expected a single value"},
      {camera + "    width: 640", "yaml:3: width: give height too"},
      {camera + "    loop: true", "yaml:3: loop: it does not apply to a live camera"},
      {camera + "    source: sim", "yaml:3: source: it is given twice"},
      {camera + "  - name: b", "yaml:3: cameras: a camera needs a source"},
      {camera + "  - {name: b, source: /dev/video0}", "yaml:3: .*share one device"},
      {camera + "  - {name: /dev/video0, source: sim}", "yaml:3: .*two cameras are named"},
      {camera + "detector:\n  family:\n    - tag36H11", "yaml:5: family: .*nearest is 'tag36h11'"},
      {camera + "detector: {ids: [1, 600]}", "yaml:3: detector: .*ids is 600"},
      {camera + "detector: {family: tag16h5, max_hamming: 3}", "yaml:3: detector: .*max_hamming"},
      {camera + "detector: fast", "yaml:3: detector: expected lines of"},
      {camera + "listen: 5800", "yaml:3: listen: '5800' is not an address and a port"},
      {camera + "listen: 127.0.0.1:99999", "yaml:3: listen: .* not an address and a port"},
      {camera + "jsonl: tagd.yaml", "yaml:3: jsonl: .*another input"},
      {camera + "record: {max_total_mb: 5}", "yaml:3: record: it needs a folder"},
      {camera + "record: {folder: a, max_file_mb: 9000}", "yaml:3: max_file_mb: .*at most half"},
      {camera + "future: 1\nversion: 2", "yaml:4: version: the file is for a newer tagd"},
      {camera + "    name: [a", "not valid YAML"},
      {"cameras:\n\t- source: sim", "not valid YAML.*not tabs"},
      {"version:\u00a01\n" + camera, "not valid YAML.*no-break spaces"},
      {"cameras: []", "yaml:1: cameras: list 1 to 16 cameras"},
      {"# Nothing yet.", "yaml:1: it needs a list named cameras"},
      {std::string(100'000, '['), "not valid YAML"},
      {std::string(kMaxSettingsBytes + 1, '#'), "larger than 256 KiB"},
  };
  for (const auto& [yaml, message] : mistakes) {
    EXPECT_THAT(refusal(yaml), testing::ContainsRegex(message));
  }
}

TEST_F(SettingsTest, TheShippedExamplesAreValid) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(TAGD_SOURCE_DIR "/config")) {
    if (entry.path().extension() != ".yaml") continue;
    EXPECT_EQ(message_of<SettingsError>([&] { load_settings(entry); }), "");
    ++count;
  }
  EXPECT_GE(count, 3);
}

}  // namespace
}  // namespace tagd
