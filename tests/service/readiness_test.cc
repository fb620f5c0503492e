#include "service/dashboard/readiness.h"

#include <gmock/gmock.h>

#include "service/settings/load_settings.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

class Readiness : public testing::Test {
 protected:
  Readiness() {
    use("calibration: " TAGD_SOURCE_DIR "/docs/example/camera.yaml, mount: {z_m: 0.5}");
    CameraStatus& camera = status_.cameras.emplace_back();
    camera.name = "front";
    camera.backend = "cuda";
    camera.state = CameraState::kStreaming;
    camera.facts.frame_time = 10ms;
    camera.fps = 99;
    status_.outputs = {{.name = "networktables", .problem = {}, .state = "connected to 10.0.0.2"}};
    status_.machine = {{{"cpu", 50}, {"gpu", 60}}, 80'000'000'000};
  }

  void use(const std::string& camera_keys) {
    const std::string yaml =
        "poses: {layout: frc2024}\ncameras: [{name: front, source: /dev/front, ";
    settings_ = load_settings(folder_.write("tagd.yaml", yaml + camera_keys + "}]"), {});
  }

  /// The checks that are not green, each of which must have a cure.
  [[nodiscard]] std::vector<std::string> faults() const {
    std::vector<std::string> names;
    for (const ReadinessCheck& check : check_readiness(settings_, status_)) {
      if (check.fitness() == Fitness::kGood) continue;
      names.push_back(check.name + (check.fitness() == Fitness::kBad ? " bad" : " warning"));
      for (const Finding& finding : check.findings)
        EXPECT_EQ(finding.cure.empty(), finding.fitness == Fitness::kGood) << finding.text;
    }
    return names;
  }

  /// The same after a change, which is then undone.
  std::vector<std::string> faults_if(const std::function<void()>& change) {
    const ServiceStatus sound = status_;
    change();
    std::vector<std::string> names = faults();
    status_ = sound;
    return names;
  }

  TempFolder folder_;
  Settings settings_;
  ServiceStatus status_;
};

TEST_F(Readiness, EachFaultShowsInItsOwnCheckAlone) {
  EXPECT_THAT(faults(), IsEmpty());
  EXPECT_THAT(faults_if([&] { status_.cameras[0].state = CameraState::kDown; }),
              ElementsAre("cameras bad"));
  EXPECT_THAT(faults_if([&] { status_.cameras[0].fps = 50; }), ElementsAre("cameras warning"));
  EXPECT_THAT(faults_if([&] { status_.cameras.clear(); }), ElementsAre("cameras bad"));
  EXPECT_THAT(faults_if([&] { status_.setup.doubts = {{DoubtCause::kMount}}; }),
              ElementsAre("doubts bad"));
  EXPECT_THAT(faults_if([&] { status_.outputs[0].state = "connecting"; }), ElementsAre("link bad"));
  EXPECT_THAT(faults_if([&] { status_.outputs[0].name = "jsonl"; }), ElementsAre("link bad"));
  EXPECT_THAT(faults_if([&] { status_.outputs[0].malformed = 1; }), ElementsAre("link warning"));
  const TagStatus dropped = {"tag36h11", 1, 50, 0.2, 30, 0.5, {}};
  EXPECT_THAT(faults_if([&] {
                status_.setup.tags = {dropped, dropped};
              }),
              ElementsAre("doubts warning"));
  EXPECT_THAT(faults_if([&] { status_.gpu_problem = "no driver"; }), ElementsAre("gpu bad"));
  EXPECT_THAT(faults_if([&] { status_.cameras[0].backend = "cpu"; }), ElementsAre("gpu warning"));
  EXPECT_THAT(faults_if([&] { status_.machine.temperatures_c["gpu"] = 88; }),
              ElementsAre("temperature warning"));
  EXPECT_THAT(faults_if([&] { status_.machine.free_disk_bytes = 5; }), ElementsAre("disk warning"));
  EXPECT_THAT(faults_if([&] {
                status_.outputs.push_back({"record", "read-only"});
              }),
              ElementsAre("disk bad"));
}

TEST_F(Readiness, ACameraNeedsACalibrationAndAMount) {
  use("gain: 1");
  EXPECT_THAT(faults(), ElementsAre("calibration bad"));
  use("calibration: " TAGD_SOURCE_DIR "/docs/example/camera.yaml");
  EXPECT_THAT(faults(), ElementsAre("calibration warning"));
}

}  // namespace
}  // namespace tagd
