#include <gmock/gmock.h>
#include <csignal>

#include "base/document/document.h"
#include "tagd/layout.h"
#include "tests/support/files.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

/// Has a short recording of the simulated robot, and a hand-held map made from it.
class SurveyCommand : public testing::Test {
 protected:
  void SetUp() override {
    Program daemon({"run", "--source=sim", "--name=front", "--pace=fast", "--mode=fast",
                    "--record=" + path("rec")});
    daemon.wait_for_lines(20);
    ASSERT_EQ(daemon.stop(SIGTERM).status, 0);
    const Outcome mapped = run_tagd(
        {"survey", "--tag_size=0.1651", "--mode=fast", "--out=" + path("map"), path("rec")});
    ASSERT_EQ(mapped.status, 0) << mapped.log;
  }

  [[nodiscard]] std::string path(const char* name) const { return folder_.path(name); }

  TempFolder folder_;
};

TEST_F(SurveyCommand, WritesFilesThatAreReadyToUse) {
  const std::string settings =
      "poses: {layout: map/layout.json, tag_size: 0.1651}\ndetector: {mode: fast}\nudp: "
      "127.0.0.1:9\n"
      "cameras: [{name: '<b>/tagd', source: rec, topic: front, calibration: map/camera.yaml}]";
  const Outcome surveyed = run_tagd(
      {"survey", "--config=" + folder_.write("tagd.yaml", settings), "--out=" + path("a/b")});
  ASSERT_EQ(surveyed.status, 0) << surveyed.log;
  EXPECT_EQ(read_file(path("tagd.yaml")), settings);
  EXPECT_THAT(read_file(path("a/b/tagd.yaml")), HasSubstr("udp: 127.0.0.1:9"));

  const Node report = parse_document(read_file(path("a/b/report.json")));
  EXPECT_LT(Value(report)["error_px"].number(), 0.5);
  EXPECT_GT(Value(report)["cameras"]["<b>/tagd"]["mount_sigma"]["x_m"].number(), 0);
  const std::string page = read_file(path("a/b/report.html"));
  EXPECT_THAT(page, HasSubstr("&lt;b>/tagd"));
  EXPECT_THAT(page, Not(HasSubstr("<b>")));
  EXPECT_THAT(page, Not(HasSubstr("http:")));

  const Layout layout = read_layout(path("a/b/layout.json"));
  EXPECT_TRUE(layout.tags.back().sigma);
  EXPECT_FALSE(layout.tags.back().size_m || layout.tags.back().family)
      << "WPILib's Java refuses them";
  for (const char* file : {"map/tagd.yaml", "a/b/tagd.yaml"}) {
    const Outcome replayed = run_tagd({"detect", "--config=" + path(file)});
    ASSERT_EQ(replayed.status, 0) << replayed.log;
    EXPECT_LT(replayed.reports().back().poses.camera.value().error_px, 0.5);
  }
}

TEST_F(SurveyCommand, NamesEachMistakeAndChangesNoInput) {
  const std::string config = "--config=" + path("map/tagd.yaml");
  const std::string out = "--out=" + path("new");
  const std::string before = read_file(path("map/layout.json"));
  for (const auto& [arguments, message] :
       std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"survey", config}, "give --out"},
           {{"survey", config, "--out=" + path("map")}, "would replace its own input"},
           {{"survey", config, "--out=" + path("map/layout.json/below")}, "not a folder"},
           {{"survey", config, out, "--odometry=" + path("map/layout.json")}, "no header"},
           {{"survey", config, out, "--calibration=" + path("map/camera.yaml")}, "hand-held"},
           {{"survey", config, out, "--origin=300"}, "no frame shows the origin"},
           {{"survey", config, out, "--ids=300"}, "too few views"},
           {{"survey", out, "--tag_size=0.1", "--calibration=" + path("map/camera.yaml"),
             folder_.write("square.pgm", "P5 8 8 255\n" + std::string(64, 'x'))},
            "no frame could be used"},
           {{"survey", out, path("rec")}, "--tag_size"}}) {
    const Outcome outcome = run_tagd(arguments);
    EXPECT_NE(outcome.status, 0) << message;
    EXPECT_THAT(outcome.complaints(), Contains(HasSubstr(message)));
  }
  EXPECT_EQ(read_file(path("map/layout.json")), before);
  EXPECT_FALSE(std::filesystem::exists(path("new")));
}

}  // namespace
}  // namespace tagd
