#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "base/document/document.h"
#include "draw/sim_world.h"
#include "pipeline/settings/camera_table.h"
#include "pipeline/settings/pose_table.h"
#include "service/daemon/daemon.h"
#include "tagd/calibration.h"
#include "tests/service/results.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

/// Gives a few of the simulator's frames, each once it is allowed. Their times count from `start`,
/// however slow the machine is.
class SteppedSource : public Source {
 public:
  static constexpr int kFrames = 6;  ///< They span 167 ms.

  SteppedSource(std::unique_ptr<Source> sim, std::chrono::nanoseconds start,
                const std::atomic<int>& allowed_frames)
      : sim_(std::move(sim)), start_(start), allowed_frames_(allowed_frames) {}

  std::optional<Frame> next() override {
    if (count_ == kFrames || !eventually([&] { return count_ < allowed_frames_; }))
      return std::nullopt;
    ++count_;
    Frame frame = sim_->next().value();
    frame.time += start_;
    frame.is_stamped = true;
    return frame;
  }

 private:
  const std::unique_ptr<Source> sim_;
  const std::chrono::nanoseconds start_;
  const std::atomic<int>& allowed_frames_;
  int count_ = 0;
};

class DaemonPoses : public testing::Test {
 protected:
  DaemonPoses() {
    folder_.write("lens.yaml", to_yaml(SimWorld::lens()));
    Layout layout = SimWorld(std::array{Family::kTag36h11}).layout();
    layout.tags[kMovedId].pose.translation_m[2] += 0.2;
    folder_.write("room.json", to_json(layout));
  }

  Settings load(const std::string& yaml, const Flags& flags = {}) {
    return load_settings(folder_.write("tagd.yaml", yaml), flags);
  }

  void start(const std::string& yaml, const Flags& flags = {}) {
    yaml_ = "listen: off\ndetector: {backend: cpu, mode: fast}\n" + yaml;
    daemon_.emplace([this, flags] {
      Settings settings = fakes_.plugged_into(load(yaml_, flags));
      for (CameraSettings& camera : settings.cameras) {
        if (stepped_sim_ && camera.kind == kind_of_name("sim")) camera.kind = &*stepped_sim_;
      }
      return settings;
    });
  }

  /// From now on, simulated cameras are SteppedSources.
  void step_the_simulator(std::chrono::nanoseconds start_time) {
    stepped_sim_ = *kind_of_name("sim");
    stepped_sim_->open = [this, start_time](const SourceRequest& request) {
      const auto lag = request.camera.name == "front" ? 0ms : 1ms;
      return std::make_unique<SteppedSource>(kind_of_name("sim")->open(request), start_time + lag,
                                             allowed_frames_);
    };
  }

  /// Two cameras that look in different directions.
  static std::string robot(const std::string& more = "") {
    return "poses: {layout: room.json" + more + R"(}
cameras:
  - {name: front, source: sim, calibration: lens.yaml, mount: {x_m: 0.2, z_m: 0.8}}
  - {name: left, source: sim, calibration: lens.yaml, mount: {z_m: 0.7, yaw_deg: 90}}
)";
  }

  [[nodiscard]] std::int64_t fewest_results() const {
    return std::ranges::min(daemon_->status().cameras, {}, &CameraStatus::results).results;
  }

  bool reaches(std::int64_t results) {
    return eventually([&] {
      daemon_->poll();
      return fewest_results() >= results;
    });
  }

  bool yields(std::int64_t more_results) { return reaches(fewest_results() + more_results); }

  /// Each result without the time that it took and a replay's topic, sorted.
  std::vector<std::string> results_in(const std::string& name) {
    return comparable_results(folder_.path(name), "detect_ms");
  }

  static constexpr int kMovedId = 1;
  TempFolder folder_;
  FakeCamera camera_;
  FakeCameras fakes_{{{"/dev/a", &camera_}}};
  std::string yaml_;
  std::optional<SourceKind> stepped_sim_;
  std::atomic<int> allowed_frames_ = 0;
  std::optional<Daemon> daemon_;
};

TEST_F(DaemonPoses, TheSimulatorNeedsNoSettingsToGiveTheRobotsPose) {
  start("cameras: [{source: sim}]\njsonl: out.jsonl");
  ASSERT_TRUE(yields(2));
  daemon_->stop();
  const Node result = parse_document(results_in("out.jsonl").at(0));
  const std::vector<double> found = Value(result)["robot_pose"]["translation"].numbers(3);
  const auto [x, y, z] = SimWorld::robot_at(0).translation_m;
  EXPECT_LT(std::hypot(found[0] - x, found[1] - y, found[2] - z), 0.03);
}

TEST_F(DaemonPoses, TheStatusNamesAMovedTagWhichCanBeExcludedWhileRunning) {
  start(robot());
  ASSERT_TRUE(yields(3));
  const auto moved_tag = [&] {
    const std::vector<TagStatus> tags = daemon_->status().setup.tags;
    const auto tag = std::ranges::find(tags, kMovedId, &TagStatus::id);
    return tag == tags.end() ? TagStatus{} : *tag;
  };
  EXPECT_NEAR(moved_tag().residual_m, 0.2, 0.03);
  EXPECT_GT(moved_tag().dropped_share, 0.5);
  EXPECT_THAT(to_json(daemon_->status()), HasSubstr(R"({"family":"tag36h11","id":1,"samples":)"));

  const std::int64_t results_before = daemon_->status().cameras[0].results;
  yaml_.insert(yaml_.find("room.json") + 9, ", exclude_tags: [1]");
  daemon_->reload();
  daemon_->robot_inputs().add(ExcludedTags{monotonic_now(), {9, 8}});
  EXPECT_GE(daemon_->status().cameras[0].results, results_before) << "the camera restarted";
  EXPECT_THAT(daemon_->status().excluded_tags, ElementsAre(1, 8, 9));
  ASSERT_TRUE(yields(2));
  const std::int64_t samples = moved_tag().samples;
  ASSERT_TRUE(yields(2));
  EXPECT_EQ(moved_tag().samples, samples);
}

TEST_F(DaemonPoses, AReplayGivesTheSamePoses) {
  const std::string settings = robot(", heading_sigma_deg: 5, max_frame_gap_ms: 200");
  const std::chrono::nanoseconds start_time = monotonic_now();
  step_the_simulator(start_time);
  start(settings, {{"jsonl", folder_.path("live.jsonl")}, {"record", folder_.path("tape")}});
  for (auto time = start_time - 50ms; time < start_time + 300ms; time += 50ms)
    daemon_->robot_inputs().add(HeadingSample{time, -0.01});
  allowed_frames_ = SteppedSource::kFrames / 2;
  ASSERT_TRUE(reaches(allowed_frames_));
  daemon_->robot_inputs().add(ExcludedTags{monotonic_now(), {0}});
  allowed_frames_ = SteppedSource::kFrames;
  ASSERT_TRUE(eventually([&] { return daemon_->is_finished(); }));
  daemon_->stop();
  const std::vector<std::string> live = results_in("live.jsonl");
  EXPECT_EQ(std::ssize(live), 2 * SteppedSource::kFrames);
  EXPECT_THAT(live, Contains(HasSubstr(R"("cameras":["front","left"],"heading_used":true)")));

  const std::string tape = std::filesystem::directory_iterator(folder_.path("tape"))->path();
  start(settings, {{"jsonl", folder_.path("replay.jsonl")}, {"source", tape}, {"pace", "fast"}});
  ASSERT_TRUE(eventually([&] { return daemon_->is_finished(); }));
  daemon_->stop();
  EXPECT_EQ(results_in("replay.jsonl"), live);
  EXPECT_THAT(read_file(tape), HasSubstr(to_yaml(SimWorld::lens())));
}

TEST_F(DaemonPoses, ACameraOfAnotherShapeIsDownAndSaysWhy) {
  Lens square = SimWorld::lens();
  square.height = square.width;
  folder_.write("square.yaml", to_yaml(square));
  start("cameras: [{source: /dev/a, calibration: square.yaml}]");
  EXPECT_TRUE(eventually([&] {
    daemon_->poll();
    return daemon_->status().cameras[0].problem.find("another shape") != std::string::npos;
  }));
}

TEST_F(DaemonPoses, FlagsOverrideTheKeys) {
  const Settings settings = load(robot(", tag_size: [0.1, 7=0.2], on_floor: true"),
                                 {{"exclude_tags", "4, 5"}, {"mount", "1,2,3,0,-15,90"}});
  EXPECT_THAT(settings.poses[kPoses.tag_size], ElementsAre(TagSize{0.1}, TagSize{0.2, {}, 7}));
  EXPECT_THAT(settings.poses[kPoses.exclude_tags], ElementsAre(4, 5));
  EXPECT_TRUE(settings.poses[kPoses.on_floor]);
  EXPECT_EQ(settings.cameras[1].values[kCamera.mount], pose_from_angles({1, 2, 3}, 0, -15, 90));
  EXPECT_EQ(settings.cameras[1].calibration->lens, SimWorld::lens());
  EXPECT_THAT(settings.documents, Contains(Field(&Attachment::name, "layout.json")));
}

TEST_F(DaemonPoses, MistakesInTheSettingsAreNamed) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {robot(", tag_size: 165"), "a tag size in metres is 165"},
      {robot(", layout_sigma_m: 15"), "layout_sigma_m: '15' is not a number from 0 to 1"},
      {"cameras: [{source: /dev/a, calibration: none.yaml}]", "none.yaml: No such file"},
      {"cameras: [{source: /dev/a, mount: {x_m: 1}}]", "a mount needs a calibration"},
      {"cameras: [{source: sim, mount: {yaw: 1}}]", "yaw_deg"},
      {"cameras: [{source: /dev/a, calibration: lens.yaml, width: 640, height: 480}]",
       "another shape"},
  };
  for (const auto& test : cases) {
    EXPECT_THAT(message_of<SettingsError>([&] { load(test.first); }), HasSubstr(test.second));
  }
}

}  // namespace
}  // namespace tagd
