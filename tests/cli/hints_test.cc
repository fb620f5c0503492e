#include <gmock/gmock.h>

#include "draw/sim_world.h"
#include "formats/result/mirror.h"
#include "tagd/calibration.h"
#include "tests/support/encoders.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Hints : public testing::Test {
 protected:
  static GrayImage picture(Family family = Family::kTag36h11) {
    return render(SimWorld(std::array{family}).scene_at(0, pose_from_angles({0, 0, 0.8}, 0, 0, 0)))
        .image;
  }

  static GrayImage mirrored(GrayImage image) {
    for (int y = 0; y < image.height; ++y) std::ranges::reverse(image.row(y));
    return image;
  }

  static GrayImage inverted(GrayImage image) {
    for (std::uint8_t& level : image.pixels) level = 255 - level;
    return image;
  }

  std::string save(const GrayImage& image) {
    return folder_.write("picture.pgm", encode_pgm(image));
  }

  TempFolder folder_;
};

TEST_F(Hints, SayWhyNoTagIsFoundAndWhichSettingCuresThat) {
  for (const auto& [image, hint, cure] :
       {std::tuple(mirrored(picture()), "set mirrored to true", "--mirrored"),
        {inverted(picture()), "set inverted to true", "--inverted"},
        {picture(Family::kTag25h9), "set family to tag25h9", "--family=tag25h9"}}) {
    const std::string file = save(image);
    const Outcome outcome = run_tagd({"detect", file});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr(hint)));
    EXPECT_THAT(run_tagd({"run", "--source=" + file}).complaints(), ElementsAre(HasSubstr(hint)));
    EXPECT_THAT(run_tagd({"detect", cure, file}).reports().at(0).result.detections,
                testing::Not(IsEmpty()));
  }
  EXPECT_THAT(run_tagd({"detect", "--mirrored", save(inverted(picture()))}).complaints(),
              ElementsAre(HasSubstr("set inverted to true, and mirrored to false")));
  EXPECT_THAT(run_tagd({"detect", save(GrayImage::filled(64, 64, 90))}).complaints(), IsEmpty());
}

TEST_F(Hints, AreNamedInTheVerdictOfACheck) {
  const auto check = [&](const GrayImage& image) {
    return run_tagd({"check", "--listen=off", "--source=" + save(image)}).output;
  };
  EXPECT_THAT(check(picture()), testing::EndsWith("All is well.\n"));
  EXPECT_THAT(check(inverted(picture())), testing::EndsWith("notes on the sources first.\n"));
}

TEST_F(Hints, AMirroredCameraGivesThePosesOfAPlainOne) {
  const auto first_pose = [&](const GrayImage& image, const Lens& lens, const char* flag) {
    const std::string calibration = "--calibration=" + folder_.write("lens.yaml", to_yaml(lens));
    return run_tagd({"detect", flag, calibration, "--tag_size=0.1651", save(image)})
        .reports()
        .at(0)
        .poses.tags.at(0)
        .value()
        .pose;
  };
  Lens lens = SimWorld::lens();
  lens.cx += 20;
  lens.coefficients[3] = 0.002;
  const Pose plain = first_pose(picture(), lens, "--mirrored=false");
  const Pose seen = first_pose(mirrored(picture()), mirror_of(lens), "--mirrored");
  EXPECT_THAT(seen.translation_m,
              testing::Pointwise(testing::DoubleNear(0.003), plain.translation_m));
  EXPECT_THAT(seen.rotation, testing::Pointwise(testing::DoubleNear(0.01), plain.rotation));
}

TEST_F(Hints, CamerasThatAreLeftOutAreNamed) {
  folder_.write("lens.yaml", to_yaml(SimWorld::lens()));
  save(GrayImage::filled(1280, 800, 90));
  const std::string settings = folder_.write("tagd.yaml", R"(
poses: {layout: frc2024}
cameras:
  - {name: front, source: picture.pgm, calibration: lens.yaml, mount: {z_m: 1}}
  - {name: rear, source: picture.pgm, calibration: lens.yaml}
  - {name: driver, source: picture.pgm})");
  EXPECT_THAT(run_tagd({"detect", "--config=" + settings}).complaints(),
              ElementsAre(HasSubstr("rear: this camera has no mount"),
                          HasSubstr("driver: there is a layout")));
}

TEST_F(Hints, ADoubtReachesTheResultsTheLogAndTheCheck) {
  std::vector<GrayImage> frames(20, picture());
  folder_.write("room.json", to_json(SimWorld(std::array{Family::kTag36h11}).layout()));
  folder_.write("lens.yaml", to_yaml(SimWorld::lens()));
  folder_.write("still.y4m", encode_y4m(frames, "8:1"));
  const std::string config = "--config=" + folder_.write("tagd.yaml", R"(
listen: off
detector: {mode: fast}
poses: {layout: room.json, on_floor: true}
cameras: [{name: front, source: still.y4m, calibration: lens.yaml, mount: {z_m: 0.8, pitch_deg: 20}}])");
  const Outcome outcome = run_tagd({"detect", config});
  EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr("degrees higher than its mount says")));
  EXPECT_THAT(outcome.output, HasSubstr(R"("doubts":[{"cause":"mount","camera":"front"}])"));
  EXPECT_TRUE(outcome.reports().back().robot_pose.value().ambiguous);

  const Outcome checked = run_tagd({"check", config, "--networktables=127.0.0.1:9"});
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.output, HasSubstr("FAIL  front seems to look"));
  EXPECT_THAT(checked.output, HasSubstr("FAIL  networktables"));
}

}  // namespace
}  // namespace tagd
