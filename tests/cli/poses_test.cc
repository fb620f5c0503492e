#include <gmock/gmock.h>

#include <cmath>

#include "base/document/document.h"
#include "draw/sim_world.h"
#include "tagd/calibration.h"
#include "tests/support/encoders.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

class DetectPoses : public testing::Test {
 protected:
  std::string calibration(const Lens& lens) {
    return "--calibration=" + folder_.write("lens.yaml", to_yaml(lens));
  }

  std::string picture(const Lens& lens) {
    Scene scene = world_.scene_at(kTimeS);
    scene.lens = lens;
    return folder_.write("room.pgm", encode_pgm(render(scene).image));
  }

  static constexpr double kTimeS = 3;
  TempFolder folder_;
  SimWorld world_{std::array{Family::kTag36h11}};
  std::string layout_ = "--layout=" + folder_.write("room.json", to_json(world_.layout()));
};

TEST_F(DetectPoses, FindsTheRobotThroughEachLensModel) {
  Lens barrel = SimWorld::lens();
  barrel.coefficients = {-0.25, 0.08, 0.001, -0.001};
  Lens fisheye = SimWorld::lens();
  fisheye.model = LensModel::kFisheye;
  for (const Lens& lens : {barrel, fisheye}) {
    const Outcome outcome = run_tagd({"detect", calibration(lens), layout_, "--mount=0,0,0.8,0,0,0",
                                      "--layout_sigma_m=0", picture(lens)});
    EXPECT_THAT(outcome.complaints(), IsEmpty());
    const Node root = parse_document(outcome.output);
    const Value result(root);
    EXPECT_THAT(result["robot_pose"]["translation"].numbers(),
                Pointwise(DoubleNear(0.01), SimWorld::robot_at(kTimeS).translation_m));
    EXPECT_GE(result["camera_pose"]["tags"].items().size(), 3);
    EXPECT_LT(result["detections"].items().at(1)["pose"]["error_px"].number(), 0.1);
  }
}

TEST_F(DetectPoses, RescalesACalibrationWithOneWarning) {
  const std::string image = picture(SimWorld::lens());
  const Outcome outcome = run_tagd(
      {"detect", calibration(lens_for_frame(SimWorld::lens(), 640, 400)), layout_, image, image});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr("rescaled to 1280 x 800")));
  EXPECT_THAT(outcome.output, HasSubstr("camera_pose"));
}

TEST_F(DetectPoses, PassesOverAFrameOfAnotherShape) {
  const std::string square = folder_.write("square.pgm", encode_pgm(GrayImage::filled(64, 64, 0)));
  const Outcome outcome = run_tagd({"detect", calibration(SimWorld::lens()), "--tag_size=0.1651",
                                    square, picture(SimWorld::lens())});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr("square.pgm: the calibration is for")));
  EXPECT_EQ(outcome.reports().size(), 1);
}

TEST_F(DetectPoses, RefusesFlagsThatCannotGivePoses) {
  const std::string lens = calibration(SimWorld::lens());
  const std::vector<std::array<std::string, 3>> cases = {
      {layout_, "--tag_size=0.1", "need --calibration"},
      {lens, "--tag_size=0,1651", "--tag_size"},
      {lens, "--mount=0,0,1", "six numbers"},
      {lens, "--mount=0,0,1,0,0,0", "a mount needs a calibration and a layout"},
      {lens, "--layout=none.json", "none.json: No such file"},
  };
  for (const auto& [first, second, cause] : cases) {
    const Outcome outcome = run_tagd({"detect", first, second, "any.pgm"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace tagd
