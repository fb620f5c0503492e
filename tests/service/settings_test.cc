#include <gmock/gmock.h>

#include <set>

#include "formats/mcap/mcap_writer.h"
#include "outputs/jsonl/jsonl_output.h"
#include "outputs/networktables/networktables_table.h"
#include "outputs/recording/record_table.h"
#include "outputs/udp/udp_output.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "service/settings/all_rows.h"
#include "service/settings/load_settings.h"
#include "sources/v4l2/v4l2_table.h"
#include "tagd/calibration.h"
#include "tests/support/expectations.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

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
  EXPECT_THAT(settings.values[kNetworkTables.server],
              ElementsAre(HostPort{"a", 5810}, HostPort{"b", 1}));
  EXPECT_EQ(settings.values[kNetworkTables.photonlib], PhotonVersion::k2027);
  EXPECT_THAT(settings.values[kUdp.receivers], ElementsAre(HostPort{"c", 2}, HostPort{"::1", 3}));

  const Settings by_flags = load(yaml, {{"networktables", "254"}, {"udp", "off"}});
  EXPECT_EQ(by_flags.values[kNetworkTables.server].at(0).host, "10.2.54.2");
  EXPECT_EQ(by_flags.values[kNetworkTables.table], "/left");
  EXPECT_TRUE(by_flags.values[kUdp.receivers].empty());
  EXPECT_TRUE(load(yaml, {{"networktables", "off"}}).values[kNetworkTables.server].empty());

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
  EXPECT_EQ(front.values[kSensor.height], 800);
  EXPECT_EQ(front.values[kSensor.exposure_ms], 2.5);
  EXPECT_THAT(front.values[kV4l2.controls], ElementsAre(testing::Pair("power_line_frequency", 0),
                                                        testing::Pair("brightness", -5)));
  EXPECT_EQ(front.values[kCamera.time_offset_ms], -3);
  EXPECT_EQ(front.values[kDetector.mode], Mode::kFast);

  const CameraSettings& rear = settings.cameras.at(1);
  EXPECT_EQ(rear.files.at(0), folder_.path("etc/videos/rear.y4m"));
  EXPECT_TRUE(rear.values[kReplay.loop]);
  EXPECT_EQ(rear.values[kDetector.mode], Mode::kBest);
  EXPECT_THAT(rear.values[kDetector.family], ElementsAre(Family::kTag36h11, Family::kTag16h5));

  EXPECT_EQ(settings.values[kJsonl.file], folder_.path("etc/out.jsonl"));
  EXPECT_EQ(settings.values[kService.listen], (HostPort{"::1", 80}));
  EXPECT_EQ(record_options(settings.values).folder, folder_.path("etc/recordings"));
  EXPECT_EQ(record_options(settings.values).max_file_bytes, 25'000'000);
}

TEST_F(SettingsTest, AFileFromWindowsMeansTheSame) {
  std::string windows = "\xef\xbb\xbf";
  for (const char c : std::string(kRobot)) windows += c == '\n' ? "\r\n" : std::string(1, c);
  const SettingValues values = load(windows).cameras.at(0).values;
  const SettingValues clean = load(kRobot).cameras.at(0).values;
  for (const SettingRow* row : all_rows()) EXPECT_FALSE(values.differs(clean, *row)) << row->key;
  EXPECT_EQ(load(windows).values[kJsonl.file], folder_.path("etc/out.jsonl"));
  EXPECT_THAT(refusal(windows + "lisen: off\r\n"), HasSubstr("tagd.yaml:26: lisen"));
}

TEST_F(SettingsTest, FlagsOverrideTheFileWithPathsFromTheWorkingDirectory) {
  const Settings settings =
      load(kRobot, {{"name", "vorn ü"}, {"fps", "60"}, {"record", "here"}, {"listen", "off"}});
  ASSERT_EQ(settings.cameras.size(), 1);
  EXPECT_EQ(settings.cameras[0].values[kSensor.fps], 60);
  EXPECT_EQ(record_options(settings.values).folder, "here");
  EXPECT_EQ(record_options(settings.values).max_total_bytes, 100'000'000);
  EXPECT_EQ(settings.values[kService.listen], std::nullopt);
  EXPECT_FALSE(load(kRobot, {{"record", "off"}}).values[kRecord.enabled]);
  EXPECT_THAT(refusal(kRobot, {{"name", "raer"}}), HasSubstr("the nearest is 'rear'"));
}

TEST_F(SettingsTest, OneRecordingStandsInForEveryCamera) {
  for (const CameraSettings& camera : load(kRobot, {{"source", "match.mcap"}}).cameras) {
    EXPECT_EQ(camera.files.at(0), "match.mcap");
    EXPECT_EQ(camera.values[kReplay.topic], camera.name);
  }
}

TEST_F(SettingsTest, AMountNeedsNoLayoutWhereARecordingMayBringOne) {
  folder_.write("etc/lens.yaml", to_yaml(Lens{640, 480, LensModel::kStandard, 500, 500, 320, 240}));
  const std::string yaml =
      "cameras: [{source: /dev/video0, calibration: lens.yaml, mount: {z_m: 1}}]";
  EXPECT_THAT(refusal(yaml), HasSubstr("a mount needs"));
  EXPECT_EQ(refusal(yaml, {{"source", folder_.write("match.mcap", McapWriter::preamble())}}), "");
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
      {camera + "    tag_size: 1", "yaml:3: tag_size: unknown key here; it belongs under poses"},
      {camera + "mode: fast", "yaml:3: mode: unknown key here; it belongs under detector"},
      {camera + "record: tape", "yaml:3: record: expected lines .* such as folder"},
      {camera + "  - name: b", "yaml:3: cameras: a camera needs a source"},
      {camera + "  - {name: b, source: /dev/video0}", "yaml:3: .*share one device"},
      {camera + "  - {name: /dev/video0, source: sim}", "yaml:3: .*two cameras are named"},
      {camera + "detector:\n  family:\n    - tag36H11", "yaml:5: family: .*nearest is 'tag36h11'"},
      {camera + "detector: {ids: [1, 600]}", "yaml:3: ids: .*600"},
      {camera + "detector: {family: tag16h5, max_hamming: 3}", "yaml:3: max_hamming: "},
      {camera + "detector: fast", "yaml:3: detector: expected lines of"},
      {camera + "listen: 5800", "yaml:3: listen: '5800' is not an address and a port"},
      {camera + "listen: 127.0.0.1:99999", "yaml:3: listen: .* not an address and a port"},
      {camera + "listen: robot:80", "yaml:3: listen: .* not an address and a port"},
      {camera + "poses: {exclude_tags: 0-99999}", "yaml:3: exclude_tags: it takes at most 65536"},
      {camera + "jsonl: tagd.yaml", "yaml:3: jsonl: .*another input"},
      {camera + "record: {max_total_mb: 5}", "yaml:3: max_total_mb: record needs a folder"},
      {camera + "record: {folder: a, max_file_mb: 9000}", "yaml:3: max_file_mb: .*at most half"},
      {camera + "future: 1\nversion: 2", "yaml:4: version: the file is for a newer tagd"},
      {camera + "    name: [a", "not valid YAML"},
      {"cameras:\n\t- source: sim", "not valid YAML.*not tabs"},
      {"version:\u00a01\n" + camera, "not valid YAML.*no-break spaces"},
      {"cameras: []\nlisten: off", "yaml:1: cameras: list a camera, since 'listen: off'"},
      {"# Nothing yet.", "yaml:1: it needs a list named cameras"},
      {std::string(100'000, '['), "not valid YAML"},
      {std::string(kMaxSettingsBytes + 1, '#'), "larger than 256 KiB"},
  };
  for (const auto& [yaml, message] : mistakes) {
    EXPECT_THAT(refusal(yaml), testing::ContainsRegex(message));
  }
}

TEST_F(SettingsTest, ResultsNeverReplaceAFileThatTheSettingsRead) {
  folder_.write("etc/lens", "{K: [900, 0, 640, 0, 900, 400, 0, 0, 1], D: [0, 0, 0, 0, 0]}");
  folder_.write("etc/token", "opensesame");
  folder_.write("etc/field",
                R"({"tags": [{"ID": 1, "pose": {"translation": {"x": 0, "y": 0, "z": 0},
      "rotation": {"quaternion": {"W": 1, "X": 0, "Y": 0, "Z": 0}}}}]})");
  std::filesystem::create_symlink("lens", folder_.path("etc/link"));
  const std::string yaml =
      "cameras: [{source: /dev/video9, calibration: lens}]\ntoken_file: token\n"
      "poses: {layout: field, tag_size: 0.1}\njsonl: ";
  for (const char* name : {"lens", "token", "field", "link"})
    EXPECT_THAT(refusal(yaml + name), HasSubstr("another input")) << name;
  EXPECT_EQ(refusal(yaml + "results"), "");
}

TEST_F(SettingsTest, ASecondDocumentGivesAWarning) {
  const auto warnings = [&](const std::string& yaml) { return load(yaml).warnings; };
  const std::string one = "cameras: [{source: /dev/video9}]\n";
  EXPECT_THAT(warnings(one + "---\nlisten: off\n"), ElementsAre(HasSubstr("second document")));
  EXPECT_THAT(warnings("%YAML 1.2\n# Ours\n---\n" + one + "...\n# End\n"), testing::IsEmpty());
}

TEST_F(SettingsTest, AWarningOfTheTextComesOnce) {
  const SettingsText text = {
      .file = "tagd.yaml", .yaml = "cameras: [{source: /dev/video9}]", .warnings = {"edited"}};
  EXPECT_THAT(load_settings_text(text, {}, {}).warnings, ElementsAre("edited"));
}

TEST_F(SettingsTest, WhatRecordingsKeepOfThemHasNoPassword) {
  const std::string source = "gst:rtspsrc location=rtsp://me:hunter2@127.0.0.1/";
  const Settings settings = load("cameras: [{source: '" + source + "'}]", {{"source", source}});
  ASSERT_EQ(settings.documents.size(), 2);
  for (const Attachment& document : settings.documents)
    EXPECT_THAT(document.bytes, HasSubstr("rtsp://127.0.0.1/"));
}

TEST_F(SettingsTest, IdsTakeRangesInTheFileAsInAFlag) {
  const std::string sim = "cameras: [{source: sim}]\n";
  for (const char* ids : {"[7, 1-3, 2]", "7,1-3", "'1-3, 7'"}) {
    const Settings settings =
        load(sim + "detector:\n  ids: " + ids + "\nposes:\n  exclude_tags: " + ids);
    EXPECT_THAT(settings.cameras[0].values[kDetector.ids], ElementsAre(1, 2, 3, 7));
    EXPECT_THAT(settings.poses[kPoses.exclude_tags], ElementsAre(1, 2, 3, 7));
  }
  EXPECT_THAT(load(sim, {{"ids", "1-3,7"}}).cameras[0].values[kDetector.ids],
              ElementsAre(1, 2, 3, 7));
}

TEST_F(SettingsTest, AReplayReadsNoOutputAndRefusesALiveCamera) {
  const std::string file =
      folder_.write("tagd.yaml", std::string(kRobot) + "token_file: missing\n");
  const Settings settings =
      load_replay_settings(file, {}, std::array<std::string, 2>{"a.mcap", "b.mcap"});
  EXPECT_THAT(settings.cameras[1].files, ElementsAre("a.mcap", "b.mcap"));
  EXPECT_EQ(settings.cameras[1].values[kReplay.topic], "rear");
  EXPECT_FALSE(settings.cameras[1].values[kReplay.loop]);
  EXPECT_FALSE(settings.values.has(kJsonl.file));
  EXPECT_THAT(message_of<SettingsError>([&] { load_replay_settings(file, {}, {}); }),
              HasSubstr("tagd.yaml:7: source: it is a live camera"));
  EXPECT_THAT(message_of<SettingsError>([&] {
                load_replay_settings(file, {}, {&file, 1});
              }),
              HasSubstr("is not a recording"));
}

TEST(SettingRows, HaveTheLibrarysDefaults) {
  EXPECT_EQ(robot_options({}), RobotOptions());
  EXPECT_EQ(pose_options({}, {}), PoseOptions());
  const auto fields = [](const DetectorOptions& o) {
    return std::tie(o.backend, o.mode, o.decimate, o.families, o.max_hamming, o.threads, o.gpu_wait,
                    o.ids);
  };
  EXPECT_TRUE(fields(detector_options({})) == fields(DetectorOptions()));
}

TEST(SettingRows, ShareNoKeyAndNoFlag) {
  std::set<std::pair<std::string_view, std::string_view>> keys;
  std::set<std::string_view> flags;
  for (const SettingRow* row : all_rows()) {
    EXPECT_TRUE(keys.emplace(row->section, row->key).second) << row->key;
    EXPECT_TRUE(row->flag.empty() || flags.insert(row->flag).second) << row->flag;
  }
}

TEST(SettingRows, AreInTheDocs) {
  EXPECT_TRUE(read_file(TAGD_SOURCE_DIR "/docs/reference/settings.md").ends_with(settings_tables()))
      << "replace the tables at the end of that page with the output of 'tagd help settings'";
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
