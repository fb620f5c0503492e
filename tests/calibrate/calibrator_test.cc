#include "calibrate/lens/calibrator.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "calibrate/lens/verdict.h"
#include "pipeline/live_camera.h"
#include "tests/calibrate/board_scenes.h"
#include "tests/support/encoders.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"

namespace tagd {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// 1, unless --gtest_shuffle asks for other scenes.
std::uint64_t seed() {
  return testing::GTEST_FLAG(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 1;
}

LensFit fit_of(const std::vector<GrayImage>& pictures, const Board& board,
               FitModel model = FitModel::kStandard) {
  Calibrator calibrator(board, model);
  int count = 0;
  for (const GrayImage& picture : pictures) {
    calibrator.add(view_of(picture), std::to_string(count++));
  }
  return calibrator.fit();
}

std::string refusal_of(const std::vector<GrayImage>& pictures, const Board& board) {
  return message_of<InputError>([&] { fit_of(pictures, board); });
}

void expect_true(const LensFit& fit, const Lens& truth) {
  EXPECT_THAT(judge(fit).faults, IsEmpty());
  EXPECT_EQ(fit.lens.model, truth.model);
  EXPECT_NEAR(fit.lens.fx / truth.fx, 1, 0.002);
  EXPECT_NEAR(fit.lens.fy / truth.fy, 1, 0.002);
  EXPECT_NEAR(fit.lens.cx, truth.cx, 1);
  EXPECT_NEAR(fit.lens.cy, truth.cy, 1);
  EXPECT_LT(fit.rms_px, 0.15);
  testing::Test::RecordProperty("fit", summary_of(fit));
  testing::Test::RecordProperty(
      "focal_error_percent", std::to_string(100 * std::max(std::abs(fit.lens.fx / truth.fx - 1),
                                                           std::abs(fit.lens.fy / truth.fy - 1))));
}

Board plain_grid() {
  Board board = kGrid;
  board.family = Family::kTag36h11;
  board.first_id = 100;
  return board;
}

struct NamedBoard {
  const char* name;
  Board board;
};

void PrintTo(const NamedBoard& board, std::ostream* out) { *out << board.name; }

class EachBoard : public testing::TestWithParam<NamedBoard> {
 protected:
  void SetUp() override {
    if (board_.kind == BoardKind::kCharuco && !TAGD_ARUCO) GTEST_SKIP() << "built without ArUco";
  }

  Board board_ = GetParam().board;
};

INSTANTIATE_TEST_SUITE_P(Boards, EachBoard,
                         testing::Values(NamedBoard{"Charuco", kCharuco},
                                         NamedBoard{"Chessboard", kChessboard},
                                         NamedBoard{"AprilGrid", kGrid},
                                         NamedBoard{"PlainGrid", plain_grid()}));

TEST_P(EachBoard, HasItsCornersWherePixelCentresAreWhole) {
  BoardFinder finder(board_);
  Point sum_px;
  int count = 0;
  for (const BoardScene& scene : board_scenes(board_, kWebcam, {.views = 4, .seed = seed()})) {
    const std::optional<BoardView> view = finder.find(view_of(scene.picture())).view;
    ASSERT_TRUE(view);
    const auto miss = [&](const BoardCorner& corner, bool is_turned) {
      const Point far_m = board_.extent_m();
      const auto [x, y] = corner.board_m;
      const Point truth =
          scene.true_pixel(is_turned ? Point{far_m.x - x, far_m.y - y} : Point{x, y});
      return Point{corner.pixel.x - truth.x, corner.pixel.y - truth.y};
    };
    const bool is_turned =
        board_.kind == BoardKind::kChessboard && std::abs(miss(view->corners[0], false).x) > 20;
    for (const BoardCorner& corner : view->corners) {
      const Point miss_px = miss(corner, is_turned);
      EXPECT_LT(std::hypot(miss_px.x, miss_px.y), 1);
      sum_px = {sum_px.x + miss_px.x, sum_px.y + miss_px.y};
      ++count;
    }
  }
  const double offset_px = std::hypot(sum_px.x, sum_px.y) / count;
  EXPECT_LT(offset_px, 0.03);
  RecordProperty("offset_px", std::to_string(offset_px));
}

TEST_P(EachBoard, GivesAStandardLens) {
  expect_true(fit_of(board_pictures(board_, kWebcam, {.seed = seed()}), board_), kWebcam);
}

TEST_P(EachBoard, GivesAFisheyeLens) {
  expect_true(
      fit_of(board_pictures(board_, kFisheyeLens, {.seed = seed()}), board_, FitModel::kFisheye),
      kFisheyeLens);
}

TEST(Calibrator, GivesARationalLens) {
  Lens wide = kWebcam;
  wide.fx = wide.fy = 480;
  wide.coefficients = {0.6, 0.03, 0.0005, -0.0005, 0, 0.92, 0.15, 0.002};
  expect_true(fit_of(board_pictures(kGrid, wide, {.seed = seed()}), kGrid, FitModel::kRational),
              wide);
}

TEST(Calibrator, LeavesOutAHighestPowerThatWouldOnlyFoldTheModel) {
  Lens lens = kWebcam;
  lens.coefficients[4] = -0.25;  // Unseen in the middle of the frame.
  ASSERT_FALSE(has_all_rays(lens));
  const auto pictures = board_pictures(kGrid, lens, {.spread = 0.25, .width_share = 0.3});
  const Lens found = fit_of(pictures, kGrid).lens;
  EXPECT_TRUE(has_all_rays(found));
  EXPECT_EQ(found.coefficients[4], 0);
}

TEST(Calibrator, DropsAViewThatARollingShutterSheared) {
  std::vector<GrayImage> pictures = board_pictures(kGrid, kWebcam);
  BoardScene scene = board_scenes(kGrid, kWebcam, {.spread = 0, .seed = 9})[0];
  scene.pose.rotation[0][1] += 0.08;
  pictures.push_back(scene.picture());
  const LensFit fit = fit_of(pictures, kGrid);
  EXPECT_THAT(fit.dropped_views, ElementsAre("16"));
  expect_true(fit, kWebcam);
}

TEST(Calibrator, CountsAStillBoardAsOneView) {
  const BoardScene scene = board_scenes(kGrid, kWebcam)[0];
  const std::vector<GrayImage> pictures(12, scene.picture());
  EXPECT_THAT(refusal_of(pictures, kGrid),
              AllOf(HasSubstr("too few views"), HasSubstr("differ are 1 of the 10")));
}

TEST(Calibrator, RefusesFramesOfTwoSizes) {
  const Lens smaller = lens_for_frame(kWebcam, 720, 540);
  EXPECT_THAT(refusal_of({board_pictures(kGrid, kWebcam, {.views = 1})[0],
                          board_pictures(kGrid, smaller, {.views = 1})[0]},
                         kGrid),
              HasSubstr("1 is 720 x 540 pixels, but the frames before it are 800 x 600"));
}

TEST(Calibrator, NamesAWrongBoard) {
  const std::vector<GrayImage> pictures = board_pictures(kGrid, kWebcam, {.views = 3, .spread = 0});
  Board swapped = kGrid;
  std::swap(swapped.columns, swapped.rows);
  EXPECT_THAT(refusal_of(pictures, swapped), AllOf(HasSubstr("wrong board"), HasSubstr("swapped")));
  EXPECT_THAT(refusal_of(pictures, plain_grid()), HasSubstr("--family"));
  EXPECT_THAT(refusal_of(pictures, kChessboard), HasSubstr("not its inner corners"));
}

TEST(Calibrator, TellsTheLegacyCharucoPatternFromTheNewOne) {
  if (!TAGD_ARUCO) GTEST_SKIP() << "built without ArUco";
  Board legacy = kCharuco;
  legacy.is_legacy = true;
  legacy.dictionary = "DICT_5X5_100";
  const std::vector<GrayImage> pictures =
      board_pictures(legacy, kWebcam, {.views = 2, .spread = 0});
  EXPECT_EQ(BoardFinder(legacy).find(view_of(pictures[0])).view.value().corners.size(), 7 * 5);
  legacy.is_legacy = false;
  EXPECT_THAT(refusal_of(pictures, legacy),
              AllOf(HasSubstr("wrong board"), HasSubstr("--legacy_pattern")));
  legacy.dictionary = "7x7_50";
  EXPECT_THAT(refusal_of(pictures, legacy), HasSubstr("--dictionary"));
}

TEST(LensVerdict, FaultsAWrongSpacing) {
  Board board = kGrid;
  board.pitch_m = 1.2 * board.marker_m;
  EXPECT_THAT(judge(fit_of(board_pictures(kGrid, kWebcam, {.views = 12}), board)).faults,
              Contains(HasSubstr("not as the flags describe it")));
}

TEST(LensVerdict, FaultsPoorCoverage) {
  const auto pictures = board_pictures(kGrid, kWebcam, {.spread = 0.22, .width_share = 0.3});
  EXPECT_THAT(judge(fit_of(pictures, kGrid)).faults, Contains(HasSubstr("poor coverage")));
}

TEST(LensVerdict, FaultsBoardsThatWereNeverTilted) {
  const auto pictures = board_pictures(kGrid, kWebcam, {.views = 12, .tilt_deg = 0});
  EXPECT_THAT(judge(fit_of(pictures, kGrid)).faults, Contains(HasSubstr("tilt it")));
}

TEST(LensVerdict, FaultsAStandardModelThatFoldsOnAFisheye) {
  const auto pictures = board_pictures(kGrid, kFisheyeLens, {.views = 12, .spread = 0.5});
  EXPECT_THAT(judge(fit_of(pictures, kGrid)).faults,
              Contains(AllOf(HasSubstr("folds over"), HasSubstr("--model=fisheye"))));
}

TEST(ViewPicker, KeepsTheSharperOfTwoAndTheOddOneOfThousands) {
  const auto view_at = [](double x, double sharpness, const char* name = "") {
    return BoardView{name, {{.id = 0, .board_m = {}, .pixel = {x, 0}}}, sharpness};
  };
  const auto is_named = [](const char* name) { return testing::Field(&BoardView::name, name); };
  ViewPicker picker;
  EXPECT_TRUE(picker.offer(view_at(-5000, 1, "blurred"), {80, 60}));
  EXPECT_FALSE(picker.offer(view_at(-5001, 2, "sharp"), {80, 60}));
  EXPECT_THAT(picker.views(), ElementsAre(is_named("sharp")));
  for (int x = 0; x < 2000; ++x) picker.offer(view_at(x, 5), {80, 60});
  EXPECT_EQ(picker.views().size(), ViewPicker::kMaxViews);
  EXPECT_THAT(picker.views(), Contains(is_named("sharp")));
}

TEST(LiveCamera, IsReadUntilTheViewsSuffice) {
  FakeCamera camera(kWebcam.width, kWebcam.height);
  camera.pictures.clear();
  for (const GrayImage& picture : board_pictures(kGrid, kWebcam, {.views = 37})) {
    camera.pictures.push_back(encode_jpeg(picture));
  }
  PixelPool pool;
  const FakeCameras fakes({{"/dev/video0", &camera}});
  const auto settings = std::make_shared<CameraSettings>(
      fakes.plugged_into(load_settings({}, {{"source", "/dev/video0"}, {"hung_after_ms", "60000"}}))
          .cameras.at(0));
  CameraMonitor monitor("camera", "");
  LiveCamera live("camera", pool, monitor, [&](const Frame& frame) { frame.on_host(pool); });
  const auto next = [&] {
    while (true) {
      if (const std::optional<Frame> frame = live.grab(settings))
        return frame->buffer->on_host(pool);
    }
  };
  Calibrator calibrator(kGrid, FitModel::kStandard);
  EXPECT_EQ(calibrator.advice(), "no board in sight");
  calibrator.add(next().view, "");
  EXPECT_THAT(calibrator.advice(), HasSubstr("move it to the frame's"));
  ASSERT_TRUE(eventually([&] {
    calibrator.add(next().view, "");
    return calibrator.has_enough();
  }));
  expect_true(calibrator.fit(), kWebcam);

  camera.fault = Fault::kUnplugged;
  EXPECT_THROW(next(), CameraError);
}

}  // namespace
}  // namespace tagd
