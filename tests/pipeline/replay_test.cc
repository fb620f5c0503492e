#include <gmock/gmock.h>

#include "draw/sim_world.h"
#include "outputs/recording/recorder.h"
#include "pipeline/replay.h"
#include "service/settings/load_settings.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

struct Shot {
  std::string camera;
  int time_ms;
  std::optional<std::int64_t> turn = {};
};

class ReplayOrder : public testing::Test {
 protected:
  /// Adds a file to the folder.
  void record(const std::vector<Shot>& shots) {
    const std::array<std::uint8_t, 64> pixels = {};
    Recorder recorder({folder_.path("tape")});
    for (const auto& [camera, time_ms, turn] : shots) {
      FrameRecord frame = {.messages = {}, .attachments = {}};
      if (turn)
        frame.messages.push_back(
            text_message('/' + camera + "/pose_inputs", to_json(PoseInputs{*turn})));
      frame.messages.push_back(
          image_message(camera, {pixels, Compression::kNone, 8, 8, 8}, 1ms * time_ms));
      recorder.write(frame);
    }
  }

  /// Each frame's camera and time, with a bar before each run.
  std::string played(
      const std::string& cameras = "[{name: a, source: tape}, {name: b, source: tape}]",
      std::size_t most_frames = 100) {
    settings_ = load_settings(folder_.write("tagd.yaml", "cameras: " + cameras));
    PixelPool pool;
    Replay replay;
    for (const CameraSettings& camera : settings_.cameras) replay.add(camera, pool);
    std::string text;
    const auto on_bad_input = [&](std::size_t, const InputError&) { text += " error"; };
    for (std::size_t i = 0; i < most_frames; ++i) {
      const std::optional<Replay::Item> item = replay.next(on_bad_input);
      if (!item) break;
      text += (item->frame.starts_run ? "|" : " ") + settings_.cameras[item->camera].name +
              std::to_string(item->frame.time / 1ms);
    }
    return text;
  }

  TempFolder folder_;
  Settings settings_;
};

TEST_F(ReplayOrder, GoesByTheStampsWithoutTurns) {
  record({{"a", 20}, {"a", 40}, {"b", 10}, {"b", 20}, {"b", 30}});
  EXPECT_EQ(played(), "|b10 a20 b20 b30 a40");
}

TEST_F(ReplayOrder, GoesByTheTurnsWhereThereAreAny) {
  record({{"b", 10, 1}, {"a", 20, 0}, {"c", 15}, {"a", 40, 2}, {"b", 30, 3}});
  EXPECT_EQ(played(), "|a20 b10 a40 b30");
  EXPECT_EQ(played("[{name: a, source: tape}, {name: c, source: tape}, {name: b, source: tape}]"),
            "|a20 b10 c15 a40 b30");
}

TEST_F(ReplayOrder, ARunGoesOnOverFilesUntilItsTurnsOrTimesGoBack) {
  record({{"a", 5000, 0}, {"b", 5010, 1}});
  record({{"b", 5020, 2}, {"a", 5015, 3}});
  record({{"a", 5100, 0}, {"b", 5110, 1}});  // tagd was started again,
  record({{"b", 900, 70}, {"a", 910, 71}});  // and then the robot.
  EXPECT_EQ(played(), "|a5000 b5010 b5020 a5015|a5100 b5110|b900 a910");
}

TEST_F(ReplayOrder, ACameraThatMissedARunWaitsForItsOwn) {
  record({{"a", 5000, 100}, {"a", 5010, 101}});
  record({{"b", 6000, 0}, {"a", 6010, 1}});
  EXPECT_EQ(played(), "|a5000 a5010|b6000 a6010");
}

TEST_F(ReplayOrder, ACameraThatWentDownEarlyStillSeesTheNextRunBegin) {
  record({{"a", 5000, 0}, {"b", 5010, 1}, {"b", 5020, 200}});
  record({{"a", 9000, 1}, {"b", 9010, 2}});
  EXPECT_EQ(played(), "|a5000 b5010 b5020|a9000 b9010");
}

TEST_F(ReplayOrder, TheSameBagTwiceOrInALoopIsTwoRuns) {
  record({{"a", 10}, {"b", 20}});
  EXPECT_EQ(played("[{name: a, source: tape, loop: true}, {name: b, source: tape, loop: true}]", 5),
            "|a10 b20|a10 b20|a10");
  record({{"a", 10}, {"b", 20}});
  EXPECT_EQ(played(), "|a10 b20|a10 b20");
}

TEST_F(ReplayOrder, ACameraTakesTheFramesOfAnotherOnlyAtTheSameMount) {
  record({{"b", 10}, {"c", 20}});
  EXPECT_EQ(played(), "|a10 b10");
  folder_.write("lens.yaml", to_yaml(SimWorld::lens()));
  folder_.write("room.json", to_json(SimWorld(std::array{Family::kTag36h11}).layout()));
  EXPECT_EQ(played("[{name: a, source: tape, calibration: lens.yaml, mount: {z_m: 1}},"
                   " {name: b, source: tape}]\nposes: {layout: room.json}"),
            " error|b10");
  EXPECT_EQ(played("[{name: c, source: tape}]"), "|c20");
  EXPECT_THAT(settings_.warnings, testing::IsEmpty());
  EXPECT_EQ(played("[{name: x, source: tape}]"), "|x10");
  EXPECT_THAT(settings_.warnings,
              testing::ElementsAre(testing::HasSubstr("playing /b/image, and not /c/image")));
}

}  // namespace

}  // namespace tagd
