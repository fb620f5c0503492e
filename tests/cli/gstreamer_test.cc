#include <gmock/gmock.h>

#include <csignal>
#include <fstream>

#include "tests/support/expectations.h"
#include "tests/support/http_client.h"
#include "tests/support/program.h"

#include <nlohmann/json.hpp>

namespace tagd {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Pipelines : public testing::Test {
 protected:
  void start(const std::string& cameras) {
    const std::string yaml =
        "listen: 127.0.0.1:0\njsonl: '-'\ndetector: {mode: fast}\ncameras:\n" + cameras;
    daemon_.emplace(
        std::vector<std::string>{"run", "--config=" + folder_.write("tagd.yaml", yaml)});
    port_ = daemon_->http_port();
  }

  [[nodiscard]] nlohmann::json camera(int index) const {
    return nlohmann::json::parse(body_of(http_get(port_, "/api/status"))).at("cameras").at(index);
  }

  [[nodiscard]] bool gives(int index, int results) const {
    const int before = camera(index).at("results");
    return eventually([&] { return camera(index).at("results") >= before + results; });
  }

  /// A pipeline that this test's folder tells from all others.
  [[nodiscard]] std::string noise(const std::string& name, const std::string& rate) const {
    return "gst:videotestsrc is-live=true pattern=snow name=" + mark(name) +
           " ! video/x-raw,format=GRAY8,width=16,height=16,framerate=" + rate;
  }

  [[nodiscard]] pid_t player_of(const std::string& name) const {
    for (const fs::path& process : fs::directory_iterator("/proc")) {
      std::ifstream file(process / "environ");
      for (std::string variable; std::getline(file, variable, '\0');) {
        if (variable.find(mark(name)) != std::string::npos) return std::stoi(process.filename());
      }
    }
    return 0;
  }

  [[nodiscard]] std::string mark(const std::string& name) const {
    return name + std::to_string(std::hash<std::string>()(folder_.path()));
  }

  TempFolder folder_;
  std::optional<Program> daemon_;
  std::uint16_t port_ = 0;
};

TEST_F(Pipelines, OneThatIsKilledOrHangsComesBackAndCostsNoOtherCamera) {
  // As Argus does, the first prints to standard output.
  start("  - {name: front, source: '" + noise("front", "20/1") + " ! identity dump=true'}\n" +
        "  - {name: rear, hung_after_ms: 60000, source: '" + noise("rear", "10/1") + "'}\n");
  for (const int signal : {SIGKILL, SIGSTOP}) {
    ASSERT_TRUE(gives(0, 3));
    const pid_t player = player_of("front");
    ASSERT_GT(player, 0);
    kill(player, signal);
    ASSERT_TRUE(eventually([&] { return player_of("front") != player; }));
  }
  ASSERT_TRUE(gives(0, 3));
  EXPECT_EQ(camera(1).at("outages"), 0);

  const Outcome outcome = daemon_->stop(SIGTERM);
  EXPECT_THAT(outcome.log, HasSubstr("front: down: the pipeline crashed: Killed"));
  EXPECT_THAT(outcome.log, HasSubstr("front: down: it is open, but sends no frames"));
  EXPECT_GT(outcome.reports().size(), 9);
  EXPECT_EQ(player_of("front") + player_of("rear"), 0);
}

TEST_F(Pipelines, NoneOutlivesADaemonThatIsKilled) {
  start("  - {source: '" + noise("only", "20/1") + "'}\n");
  ASSERT_TRUE(gives(0, 1));
  const pid_t player = player_of("only");
  ASSERT_GT(player, 0);
  kill(player, SIGSTOP);
  daemon_->stop(SIGKILL);
  EXPECT_TRUE(eventually([&] { return player_of("only") == 0; }));
}

TEST_F(Pipelines, ASlowOneIsNotTakenForHung) {
  start("  - {source: '" + noise("slow", "1/1") + "'}\n");
  ASSERT_TRUE(gives(0, 3));
  EXPECT_EQ(camera(0).at("outages"), 0);
}

TEST_F(Pipelines, NorIsOneThatIsSlowerThanItStates) {
  start("  - {source: '" + noise("slow", "10/1") + " ! identity sleep-time=800000'}\n");
  ASSERT_TRUE(gives(0, 3));
  EXPECT_EQ(camera(0).at("outages"), 0);
}

TEST_F(Pipelines, AnAddressAloneIsRefusedWithAPipelineForIt) {
  const Outcome outcome =
      run_tagd({"run", "--listen=off", "--source=rtsp://me:hunter2@127.0.0.1/"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.log, HasSubstr("gst:uridecodebin"));
  EXPECT_THAT(outcome.log, testing::Not(HasSubstr("hunter2")));
}

TEST_F(Pipelines, AReportThatCannotBeWrittenIsAnError) {
  const Outcome outcome = run_tagd({"check", "--report=" + folder_.path("missing/report")});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.log, HasSubstr("cannot write"));
}

TEST_F(Pipelines, ArgusThatKeepsFailingSaysWhatElseToTry) {
  start("  - {source: 'argus:99'}\n");
  EXPECT_TRUE(eventually(
      [&] { return camera(0).dump().find("restart nvargus-daemon") != std::string::npos; }));
}

TEST_F(Pipelines, AReportTimesTheCameraAndHoldsNoSecret) {
  folder_.write("secret", "opensesame");
  const std::string settings =
      folder_.write("tagd.yaml",
                    "listen: off\ntoken_file: secret\ncameras:\n  - {name: front, "
                    "hung_after_ms: 60000, source: '" +
                        noise("front", "10/1") +
                        "'}\n  - {source: 'gst:nosuchsrc location=rtsp://me:hunter2@127.0.0.1/ "
                        "user-pw=hunter3'}\n");
  EXPECT_EQ(run_tagd({"check", "--report=" + settings}).status, 2);
  EXPECT_EQ(
      run_tagd({"check", "--config=" + settings, "--report=" + folder_.path("report")}).status, 1);
  const std::string report = read_file(folder_.path("report"));
  for (const char* part :
       {"tagd 0.", "Linux ", "\nUSB\n", "GRAY8 16x16", "clock: pipeline", "p99", "nosuchsrc"})
    EXPECT_THAT(report, HasSubstr(part));
  EXPECT_THAT(report, testing::Not(testing::ContainsRegex("hunter|opensesame")));
}

}  // namespace
}  // namespace tagd
