#include <gmock/gmock.h>

#include <filesystem>

#include "tagd/calibration.h"
#include "tests/calibrate/board_scenes.h"
#include "tests/support/corpus.h"
#include "tests/support/encoders.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;

Outcome calibrate_grid(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(),
                   {"calibrate", "--board=aprilgrid", "--columns=5", "--rows=4"});
  return run_tagd(arguments);
}

TEST(CalibrateCommand, WritesAFileForTagdAndRosAndReplacesNoneUnasked) {
  TempFolder folder;
  const std::string video =
      folder.write("board.y4m", encode_y4m(board_pictures(kGrid, kFisheyeLens)));
  const std::string file = folder.write("front left.yaml", "mine");
  const Outcome refused = calibrate_grid({video, "--output=" + file});
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.log, HasSubstr("--overwrite"));
  EXPECT_EQ(read_file(file), "mine");

  const Outcome outcome = calibrate_grid(
      {video, folder.path("missing.png"), "--output=" + file, "--overwrite", "--model=fisheye"});
  ASSERT_EQ(outcome.status, 0) << outcome.log;
  EXPECT_THAT(outcome.log, AllOf(HasSubstr("missing.png"), HasSubstr("RMS error 0.")));
  const Calibration calibration = read_calibration(file);
  EXPECT_THAT(calibration.warnings, testing::IsEmpty());
  EXPECT_EQ(calibration.lens.model, LensModel::kFisheye);
  EXPECT_EQ(calibration.lens.width, kFisheyeLens.width);
  EXPECT_NEAR(calibration.lens.fx / kFisheyeLens.fx, 1, 0.002);
  EXPECT_THAT(read_file(file),
              AllOf(HasSubstr("camera_name: \"front_left\""), HasSubstr("rectification_matrix:"),
                    HasSubstr("projection_matrix:")));
  EXPECT_THAT(read_file(folder.path("front left.coverage.png")), testing::StartsWith("\x89PNG"));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 3);
}

TEST(CalibrateCommand, WritesAPoorCalibrationOnlyIfAskedAndThenMarksIt) {
  TempFolder folder;
  const std::string video = folder.write(
      "board.y4m",
      encode_y4m(board_pictures(kGrid, kWebcam, {.spread = 0.22, .width_share = 0.3})));
  const std::string file = folder.write("lens.yaml", "mine");
  const Outcome outcome = calibrate_grid({video, "--output=" + file, "--overwrite"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.log, AllOf(HasSubstr("poor coverage"), HasSubstr("was not written")));
  EXPECT_EQ(read_file(file), "mine");
  EXPECT_TRUE(fs::exists(folder.path("lens.coverage.png")));

  EXPECT_EQ(calibrate_grid({video, "--output=" + file, "--overwrite", "--keep_poor"}).status, 1);
  EXPECT_THAT(read_file(file), HasSubstr("# NOT TO BE TRUSTED: poor coverage"));
}

TEST(CalibrateCommand, NamesEachMistake) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{}, "no input"},
      {{"a", "/dev/video0"}, "the only input"},
      {{"a", "--model=wide"}, "--model: 'wide'"},
      {{"a", "--width=640"}, "--width is for a camera"},
      {{"a", "--square_size=0.03"}, "--square_size does not apply to an aprilgrid"},
      {{"a", "--output=a.png"}, "must end in .yaml"},
      {{"a", "--output=/no/such/folder/a.yaml"}, "No such file"},
  };
  for (const auto& [arguments, message] : mistakes) {
    const Outcome outcome = calibrate_grid(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.complaints(), testing::ElementsAre(HasSubstr(message)));
  }
}

using RealBoard = CorpusTest;

TEST_F(RealBoard, GivesTheLensThatOpenCvFound) {
  if (!TAGD_ARUCO) GTEST_SKIP() << "built without ArUco";
  const TempFolder folder;
  const Outcome outcome =
      run_tagd({"calibrate", "--columns=8", "--rows=8", "--square_size=0.0254",
                corpus() / "calibration-board", "--output=" + folder.path("lens.yaml")});
  ASSERT_EQ(outcome.status, 0) << outcome.log;
  const std::string words = "RMS error ";
  EXPECT_LE(std::stod(outcome.log.substr(outcome.log.find(words) + words.size())), 0.3);
  const Lens lens = read_calibration(folder.path("lens.yaml")).lens;
  EXPECT_NEAR(lens.fx / 1127.3, 1, 0.015);
  EXPECT_NEAR(lens.fy / 1126.7, 1, 0.015);
}

}  // namespace
}  // namespace tagd
