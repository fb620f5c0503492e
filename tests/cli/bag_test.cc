#include "formats/ros/camera_info.h"
#include "sources/recording/recording_reader.h"
#include "tests/support/program.h"
#include "tests/support/recording_test.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Bags : public RecordingTest {
 protected:
  static constexpr Lens kLens = {
      .width = 320, .height = 240, .fx = 300, .fy = 300, .cx = 160, .cy = 120};

  /// Each camera's CameraInfo follows its image, as most drivers send them.
  std::string bag_of(const std::map<std::string, std::optional<Lens>>& cameras) {
    const GrayImage image = random_frame({.width = 320, .height = 240, .tag_count = 1}, 3).image;
    std::vector<FrameRecord> frames;
    for (const auto& [name, lens] : cameras) {
      frames.push_back(frame(0, {image.pixels, Compression::kNone, 320, 240, 320}, name.c_str()));
      if (lens) frames.back().messages.push_back(camera_info_message(name, *lens, 1s));
    }
    return folder_.write("bag.mcap", record(frames));
  }

  static double depth_m(const FrameReport& report) {
    return report.poses.tags.at(0).value().pose.translation_m[2];
  }
};

TEST_F(Bags, EachCameraInfoIsItsTopicsCalibrationUnlessOneIsGiven) {
  Lens longer = kLens;
  longer.fx = longer.fy = 3000;
  const std::string bag = bag_of({{"a", kLens}, {"b", longer}, {"c", std::nullopt}});
  const auto own = run_tagd({"detect", "--tag_size=0.1", bag}).reports();
  ASSERT_EQ(own.size(), 3);
  EXPECT_GT(depth_m(own[1]), 5 * depth_m(own[0]));
  EXPECT_EQ(own[2].pose_of(0), nullptr);

  const std::string file = folder_.write("longer.yaml", to_yaml(longer));
  const auto given = run_tagd({"detect", "--tag_size=0.1", "--calibration=" + file, bag}).reports();
  EXPECT_EQ(depth_m(given.at(0)), depth_m(own[1]));
}

TEST_F(Bags, TheCameraInfoOfAnUncalibratedCameraIsNamed) {
  const Outcome outcome = run_tagd({"detect", "--tag_size=0.1", bag_of({{"a", Lens{}}})});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.log, testing::ContainsRegex("/a/camera_info.*never calibrated"));
}

TEST_F(Bags, TopicsAreValidWhateverACameraIsCalledAndTheOldNameStillSelects) {
  EXPECT_EQ(ros_name("left/Front_2"), "left/Front_2");
  EXPECT_EQ(ros_name("/dev/v4l/by-id/3 é/"), "dev/v4l/by_id/_3_");
  bag_of({{"a", std::nullopt}});
  const std::string settings =
      folder_.write("tagd.yaml",
                    "cameras: [{name: a-b, source: bag.mcap}, {name: a_b, source: bag.mcap}]\n"
                    "record: {folder: kept}\nlisten: off");
  ASSERT_EQ(run_tagd({"run", "--config=" + settings}).status, 0);

  for (const std::string name : {"a-b", "/a-b/image", "/a_b_2/image"}) {
    const auto reports = run_tagd({"detect", "--topic=" + name, folder_.path("kept")}).reports();
    ASSERT_EQ(reports.size(), 1) << name;
    EXPECT_EQ(reports[0].topic, "/a_b_2/image");
  }
  EXPECT_EQ(run_tagd({"detect", "--config=" + settings, folder_.path("kept")}).reports().size(), 2);
  const auto bag = open_bag(folder_.path("kept/tagd-00000001.mcap"));
  bag->next();
  EXPECT_EQ(bag->metadata("tagd")->at("format_version"), "2");
}

TEST_F(Bags, AFlagThatIsGivenTwiceIsWarnedOf) {
  const std::string bag = bag_of({{"a", kLens}});
  EXPECT_THAT(run_tagd({"detect", "--layout=frc2024", bag}).complaints(), IsEmpty());
  EXPECT_THAT(run_tagd({"detect", "--layout=frc2023", "--layout=frc2024", bag}).complaints(),
              ElementsAre(HasSubstr("--layout is given twice")));
  EXPECT_THAT(run_tagd({"detect", "--layout=frc2026", bag}).log, HasSubstr("frc2026-welded"));
}

}  // namespace
}  // namespace tagd
