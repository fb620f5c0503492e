#include <gmock/gmock.h>

#include <thread>

#include "base/clock.h"
#include "draw/sim_world.h"
#include "service/daemon/daemon.h"
#include "service/settings/saved_changes.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"
#include "tests/support/http_client.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr const char* kCommon =
    "listen: 127.0.0.1:0\nstate_folder: state\ndetector: {backend: cpu, threads: 1}\n";

auto is_status(int status, const std::string& text = "") {
  return AllOf(StartsWith("HTTP/1.1 " + std::to_string(status)), HasSubstr(text));
}

Tree carried(const std::string& contents) { return {{"name", "../file"}, {"contents", contents}}; }

/// A daemon with a folder of its own, and a camera at /dev/video90.
class Jetson {
 public:
  explicit Jetson(const std::string& yaml = "cameras: []") {
    folder.write("token", "0123456789");
    folder.write("tagd.yaml", kCommon + yaml);
    restart();
  }

  void restart() {
    thread_ = {};
    SetupTools tools = fakes.setup_tools();
    tools.program = folder.path("survey");
    daemon.emplace([this] { return fakes.plugged_into(load_settings(file())); }, GpuProbe(), tools);
    port_ = daemon->http_address()->port;
    thread_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
        daemon->poll();
        daemon->take_setup_change();
      }
    });
  }

  std::string ask(const std::string& method, const std::string& route,
                  const std::string& body = "") {
    return http_request(port_, method, "/api/" + route, body, headers);
  }

  Tree state() { return parse_tree(body_of(ask("GET", "setup/settings"))); }

  std::string change(const std::string& method, const std::string& route,
                     const std::string& body = "") {
    return ask(method, "setup/" + route + "?revision=" + text_at(state(), "revision"), body);
  }

  /// Takes a merge patch.
  std::string edit(const Tree& changes) {
    Tree settings = state()["settings"];
    settings.merge_patch(changes);
    return change("PUT", "settings", settings.dump());
  }

  std::string set_camera(const std::string& name, Tree more = Tree::object()) {
    more.update({{"name", name}, {"source", "/dev/video90"}});
    return edit({{"cameras", Tree::array({more})}});
  }

  /// Whether the answer comes to match, within a minute.
  bool comes_to(const std::string& route, const testing::Matcher<std::string>& wanted) {
    for (const auto end = monotonic_now() + std::chrono::minutes(1); monotonic_now() < end;) {
      if (wanted.Matches(ask("GET", route))) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return false;
  }

  [[nodiscard]] std::vector<std::string> camera_names() const {
    std::vector<std::string> names;
    for (const CameraStatus& one : daemon->status().cameras) names.push_back(one.name);
    return names;
  }

  [[nodiscard]] std::string file() const { return folder.path("tagd.yaml"); }
  [[nodiscard]] fs::path changes() const { return text_in_force(file(), {}, {}).changes_folder; }

  TempFolder folder;
  FakeCamera camera;
  std::string headers = "Host: localhost\r\n";
  const FakeCameras fakes{{{"/dev/video90", &camera}}};
  std::optional<Daemon> daemon;

 private:
  std::uint16_t port_ = 0;
  std::jthread thread_;
};

TEST(Setup, WithNoCameraTheDaemonWaitsAndTouchesNoDeviceUntilItIsAsked) {
  Jetson jetson;
  EXPECT_FALSE(jetson.daemon->is_finished());
  EXPECT_THAT(jetson.ask("GET", "setup/cameras"), is_status(200, R"("width":160)"));
  EXPECT_EQ(jetson.camera.opens, 0);
  EXPECT_THAT(jetson.ask("POST", "setup/cameras/picture?source=/dev/video90"),
              is_status(200, "image/jpeg"));
  EXPECT_FALSE(jetson.camera.is_open);
  EXPECT_THAT(jetson.ask("POST", "setup/cameras/picture?source=gst:videotestsrc"),
              is_status(400, "no such camera"));
}

TEST(Setup, ChangesOutlastARestartAndAreUndoneInTurn) {
  Jetson jetson;
  const std::string file = read_file(jetson.file());
  const std::string odd_name = "<b>\"null\": #\xC3\xA9\n- ~";
  for (const std::string& name : {std::string("null"), odd_name})
    ASSERT_THAT(jetson.set_camera(name), is_status(200));
  jetson.restart();
  EXPECT_THAT(jetson.camera_names(), ElementsAre(odd_name));
  EXPECT_EQ(read_file(jetson.file()), file);

  EXPECT_THAT(jetson.change("DELETE", "settings"), is_status(200));
  EXPECT_THAT(jetson.camera_names(), IsEmpty());
  for (int i = 0; i < 2; ++i) EXPECT_THAT(jetson.change("POST", "undo"), is_status(200));
  jetson.restart();
  EXPECT_THAT(jetson.camera_names(), ElementsAre("null"));
  EXPECT_THAT(jetson.change("POST", "undo"), is_status(200));
  EXPECT_THAT(jetson.change("POST", "undo"), is_status(400, "no change to undo"));
}

TEST(Setup, AMountMayComeBeforeTheCalibrationAndTheField) {
  Jetson jetson;
  ASSERT_THAT(jetson.set_camera("front", {{"mount", {{"z_m", 0.5}}}}), is_status(200));
  ASSERT_THAT(jetson.edit({{"poses", {{"layout", "frc2024"}}}}), is_status(200));
  jetson.restart();
  EXPECT_TRUE(jetson.comes_to("status", Not(HasSubstr(R"("results":0)"))));
  EXPECT_THAT(jetson.daemon->status().setup.warnings, Contains(HasSubstr("no calibration")));
}

TEST(Setup, ASecondBrowserCannotOverwriteWhatItHasNotSeen) {
  Jetson jetson;
  const Tree seen = jetson.state();
  jetson.set_camera("front");
  EXPECT_THAT(jetson.ask("PUT", "setup/settings?revision=" + text_at(seen, "revision"),
                         seen["settings"].dump()),
              is_status(409, "another browser"));
  EXPECT_THAT(jetson.camera_names(), ElementsAre("front"));
}

TEST(Setup, RefusesPipelinesPathsAndWrongUploadsAndKeepsItsSettings) {
  Jetson jetson;
  jetson.set_camera("front");
  const std::string secret = jetson.folder.path("token");
  const auto camera = [](const Tree& keys) { return Tree{{"cameras", Tree::array({keys})}}; };
  for (const auto& [changes, message] : std::vector<std::pair<Tree, std::string>>{
           {camera({{"source", "gst:videotestsrc"}}), "not a camera"},
           {camera({{"source", "/dev/v4l/by-id/../../.." + secret}}), "not a camera"},
           {camera({{"source", std::string("/dev/video90") + '\0' + secret}}), "the source"},
           {{{"cameras", {{"source", secret}}}}, "not a camera"},
           {{{"cameras", "sim"}}, "list of cameras"},
           {camera({{"source", "/dev/video90"}, {"calibration", secret}}), "cannot name a file"},
           {camera({{"source", "/dev/video90"}, {"detector", {{"family", secret}}}}),
            "cannot name"},
           {{{"detector", {{"family", "tag36h11, " + secret}}}}, "cannot name a file"},
           {{{"poses", {{"layout", "token"}}}}, "cannot name a file"},
           {{{"poses", {{"bundles", {{"dock", secret}}}}}}, "cannot name a file"},
           {{{"poses", {{"layout", carried("{}")}}}}, "layout: "},
           {camera({{"source", "/dev/video90"}, {"fps", -1}}), "\r\n\r\nfps: '-1' is not"}}) {
    EXPECT_THAT(jetson.edit(changes), is_status(400, message)) << changes;
  }
  for (const std::string& upload : {std::string(), std::string(100'000, '['), std::string("{}")}) {
    EXPECT_THAT(jetson.change("PUT", "backup", upload), is_status(400, "not a backup"));
    EXPECT_THAT(jetson.ask("PUT", "setup/convert/calibration", upload), is_status(400));
  }
  jetson.restart();
  EXPECT_THAT(jetson.camera_names(), ElementsAre("front"));
}

TEST(Setup, WhoMayConnectAndWhereTagdWritesStayAsTheFileHasThem) {
  Jetson jetson("cameras: []\ntoken_file: token\nrecord: {folder: kept}");
  for (const char* route :
       {"setup/cameras/picture", "setup/undo", "setup/lap", "setup/calibration"})
    EXPECT_THAT(jetson.ask("POST", route), is_status(401));
  EXPECT_THAT(jetson.set_camera("front"), is_status(401));

  jetson.headers += "Authorization: Bearer 0123456789\r\n";
  const Tree before = jetson.state()["settings"];
  const std::string elsewhere = jetson.folder.path("elsewhere");
  EXPECT_THAT(jetson.edit({{"listen", "off"},
                           {"token_file", nullptr},
                           {"allowed_hosts", "example.org"},
                           {"jsonl", elsewhere},
                           {"state_folder", elsewhere},
                           {"record", {{"folder", elsewhere}}},
                           {"mavlink", {{"link", "serial:" + elsewhere + ":9600"}}}}),
              is_status(200, "listen stays as this machine's settings file has it"));
  EXPECT_EQ(jetson.state()["settings"], before);
  EXPECT_FALSE(fs::exists(elsewhere));
}

TEST(Setup, ABackupBringsAllButSecretsToASpare) {
  const std::string stream =
      "{name: ip, source: 'gst:nosuchsrc location=rtsp://me:hunter2@camera.invalid/'}";
  Jetson robot("token_file: token\ncameras: [" + stream + ']');
  robot.headers += "Authorization: Bearer 0123456789\r\n";
  const Layout layout = SimWorld(std::array{Family::kTag36h11}).layout();
  Tree cameras = robot.state()["settings"]["cameras"];
  cameras.push_back({{"name", "front"},
                     {"source", "/dev/video90"},
                     {"calibration", carried(to_yaml(SimWorld::lens()))},
                     {"controls", {{"z", 1}, {"a", 2}}}});
  ASSERT_THAT(robot.edit({{"cameras", cameras}, {"poses", {{"layout", carried(to_json(layout))}}}}),
              is_status(200));
  EXPECT_THAT(text_in_force(robot.file(), {}, {}).yaml, HasSubstr("me:hunter2@"));
  robot.ask("PATCH", "overrides", R"({"cameras": {"front": {"gain": 7}}})");
  const std::string backup = body_of(robot.ask("GET", "setup/backup"));
  EXPECT_THAT(backup + read_file(robot.changes() / "1.json"), Not(HasSubstr("hunter2")));
  EXPECT_THAT(backup, AllOf(Not(HasSubstr("0123456789")), Not(HasSubstr("token"))));

  robot.ask("PATCH", "overrides", R"({"cameras": {"front": {"gain": 9}}})");
  ASSERT_THAT(robot.change("PUT", "backup", backup), is_status(200));
  EXPECT_TRUE(
      eventually([&] { return body_of(robot.ask("GET", "overrides")) == "{\"version\":1}\n"; }));

  EXPECT_THAT(Jetson().change("PUT", "backup", backup), is_status(400, "only the settings file"));
  Jetson spare("cameras: [" + stream + ']');
  ASSERT_THAT(spare.change("PUT", "backup", backup), is_status(200));
  const Settings restored = load_settings(spare.file());
  EXPECT_EQ(restored.cameras.at(1).calibration.value().lens, SimWorld::lens());
  EXPECT_THAT(restored.documents.front().bytes, HasSubstr("z: 1\n      a: 2\n    gain: 7"));
  EXPECT_EQ(parse_layout(body_of(spare.ask("GET", "layout"))).tags.size(), layout.tags.size());
}

TEST(Setup, APowerCutOrAFailingDiskLeavesWorkingSettings) {
  Jetson jetson;
  for (const char* name : {"first", "second"}) jetson.set_camera(name);
  const fs::path changes = jetson.changes();
  const std::string second = read_file(changes / "2.json");
  jetson.folder.write(changes.string() + "/3.json.99.part", second.substr(0, 40));
  jetson.restart();
  EXPECT_THAT(jetson.camera_names(), ElementsAre("second"));

  fs::resize_file(changes / "2.json", second.size() / 2);
  jetson.restart();
  EXPECT_THAT(jetson.camera_names(), ElementsAre("first"));
  EXPECT_THAT(jetson.daemon->status().setup.warnings, Contains(HasSubstr("2.json")));

  fs::create_directories(changes / ("3.json." + std::to_string(getpid()) + ".part/in_the_way"));
  EXPECT_THAT(jetson.set_camera("third"), is_status(507, "nothing has changed"));
  EXPECT_THAT(jetson.camera_names(), ElementsAre("first"));
}

TEST(Setup, OldRevisionsGoWithTheirFiles) {
  Jetson jetson;
  Layout layout = {{{.id = 1, .pose = {}, .size_m = 0.1}}};
  for (std::size_t i = 0; i < SavedChanges::kMaxRevisions + 5; ++i, ++layout.tags[0].id)
    ASSERT_THAT(jetson.edit({{"poses", {{"layout", carried(to_json(layout))}}}}), is_status(200));
  const auto files = fs::directory_iterator(jetson.changes() / "files");
  EXPECT_EQ(std::distance(begin(files), end(files)), SavedChanges::kMaxRevisions + 1);
  for (std::size_t i = 0; i < SavedChanges::kMaxRevisions; ++i)
    ASSERT_THAT(jetson.change("POST", "undo"), is_status(200));
  EXPECT_THAT(jetson.change("POST", "undo"), is_status(400));
}

TEST(Setup, ACalibrationEndsWhenItsCameraChanges) {
  Jetson jetson;
  if (jetson.state()["can_calibrate"] != "true") GTEST_SKIP() << "built without OpenCV";
  jetson.set_camera("front");
  const std::string start = "setup/calibration?camera=front&board=chessboard&columns=8&rows=";
  EXPECT_THAT(jetson.ask("POST", start + "1"), is_status(400));
  EXPECT_THAT(jetson.ask("POST", start + "6"), is_status(200));
  EXPECT_THAT(jetson.ask("POST", start + "6"), is_status(400, "is being calibrated"));
  jetson.set_camera("front", {{"gain", 3}});
  EXPECT_TRUE(
      jetson.comes_to("setup/calibration", AllOf(HasSubstr("collecting"), HasSubstr("no board"))));
  jetson.set_camera("front", {{"fps", 100}});
  EXPECT_THAT(jetson.ask("GET", "setup/calibration"), HasSubstr("settings changed meanwhile"));
}

TEST(Setup, ASurveyGivesWayAndItsFailureHarmsNothing) {
  Jetson jetson;
  jetson.set_camera("front");
  EXPECT_THAT(jetson.ask("POST", "setup/survey"), is_status(400, "no lap"));
  for (const auto& [script, message] :
       {std::pair{"echo error: niceness $(nice) >&2", "\"niceness 19\""},
        {"kill -KILL $$", "ended with Killed"}}) {
    fs::permissions(jetson.folder.write("survey", std::string("#!/bin/sh\n") + script),
                    fs::perms::owner_all);
    ASSERT_THAT(jetson.ask("POST", "setup/lap"), is_status(200));
    ASSERT_TRUE(jetson.comes_to("setup/survey", Not(HasSubstr("\"bytes\":0"))));
    ASSERT_THAT(jetson.ask("POST", "setup/survey"), is_status(200));
    EXPECT_TRUE(jetson.comes_to("setup/survey", HasSubstr(message))) << message;
    EXPECT_THAT(jetson.change("POST", "survey/apply"), is_status(400, "no survey to apply"));
  }
  EXPECT_TRUE(jetson.comes_to("status", HasSubstr("streaming")));
}

TEST(Setup, CommandsUseThePagesChangesAndSaySo) {
  Jetson jetson("cameras: [{source: /dev/video90, name: first}]");
  jetson.set_camera("renamed");
  const std::string picture = jetson.folder.write("frame.jpg", jetson.camera.pictures.front());
  const auto detect = [&](const std::string& file) {
    return run_tagd({"detect", "--config=" + file, picture});
  };
  EXPECT_EQ(detect(jetson.file()).reports().at(0).source, "renamed");
  EXPECT_THAT(detect(jetson.file()).log, HasSubstr("the set-up page has changed cameras of"));
  const std::string other = jetson.folder.write("other.yaml", read_file(jetson.file()));
  EXPECT_EQ(detect(other).reports().at(0).source, "first");

  jetson.folder.write("tagd.yaml", kCommon + std::string("cameras: [{source: sim, name: edited}]"));
  EXPECT_THAT(detect(jetson.file()).log, HasSubstr("cameras has been edited in"));
}

}  // namespace
}  // namespace tagd
