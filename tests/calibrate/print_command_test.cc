#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "calibrate/board/board_finder.h"
#include "tests/support/playlists.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr double kPxPerMm = 127 / 25.4;

/// Prints, and reads the pages back as poppler and librsvg draw them.
class Printing : public testing::Test {
 protected:
  void SetUp() override {
    if (shell("command -v pdftoppm && command -v rsvg-convert")) return;
    ASSERT_EQ(std::getenv("TAGD_REQUIRE_PEERS"), nullptr) << "no pdftoppm or rsvg-convert";
    GTEST_SKIP() << "it needs pdftoppm and rsvg-convert";
  }

  bool shell(const std::string& command) {
    const std::string line = "cd '" + folder_.path() + "' && (" + command + ") >said 2>&1";
    return std::system(line.c_str()) == 0;
  }

  [[nodiscard]] std::string said() const { return read_file(folder_.path("said")); }

  std::vector<Pixels> print(std::vector<std::string> flags, const std::string& file = "sheet.pdf") {
    flags.insert(flags.begin(), {"print", "--overwrite", "--output=" + folder_.path(file)});
    const Outcome outcome = run_tagd(flags);
    EXPECT_EQ(outcome.status, 0) << outcome.log;
    EXPECT_TRUE(shell("rm -rf pages && mkdir pages && " +
                      std::string(file.ends_with(".pdf")
                                      ? "pdftoppm -gray -r 127 sheet.pdf pages/page"
                                      : "rsvg-convert -d 127 -p 127 -o pages/page.png sheet.svg")));
    EXPECT_THAT(said(), testing::Not(HasSubstr("Syntax")));
    const Reading pages = read_all(folder_.path("pages"), pool_);
    return {pages.frames.begin(), pages.frames.end()};
  }

  TempFolder folder_;
  PixelPool pool_;
};

double distance_mm(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y) / kPxPerMm; }

void expect_tag(const Pixels& page, Family family, int id, double size_mm) {
  Detector detector({.backend = Backend::kCpu, .decimate = 2, .families = {family}});
  const std::vector<Detection> tags = detector.detect(page.view).detections;
  ASSERT_THAT(ids_in(tags), ElementsAre(id)) << family_name(family);
  EXPECT_EQ(tags[0].hamming, 0);
  const auto& corners = tags[0].corners;
  EXPECT_TRUE(corners[0].x < corners[2].x && corners[0].y > corners[2].y) << "it is not upright";
  for (int side = 0; side < 4; ++side) {
    EXPECT_NEAR(distance_mm(corners[side], corners[(side + 1) % 4]) / size_mm, 1, 0.002)
        << family_name(family);
  }
}

void expect_paper(const Pixels& page, double width_mm, double height_mm) {
  EXPECT_NEAR(page.view.width / kPxPerMm, width_mm, 0.3);
  EXPECT_NEAR(page.view.height / kPxPerMm, height_mm, 0.3);
}

TEST_F(Printing, EachFamilyIsFoundAtItsSize) {
  for (const Family family : all_families()) {
    const std::vector<Pixels> pages =
        print({"--family=" + std::string(family_name(family)), "--ids=23", "--tag_size=0.0853"});
    ASSERT_EQ(pages.size(), 1);
    expect_paper(pages[0], 210, 297);
    expect_tag(pages[0], family, 23, 85.3);
  }
}

TEST_F(Printing, AnSvgHasTheSameSize) {
  const Pixels page =
      print({"--family=tagStandard41h12", "--ids=5", "--tag_size=0.0853"}, "sheet.svg").at(0);
  expect_paper(page, 210, 297);
  expect_tag(page, Family::kTagStandard41h12, 5, 85.3);
}

TEST_F(Printing, FrcTagsFitOnLetterOneToAPageAndSayWhatTheyAre) {
  const std::vector<Pixels> pages = print({"--ids=7,585-586", "--paper=letter"});
  ASSERT_EQ(pages.size(), 3);
  expect_paper(pages[0], 215.9, 279.4);
  expect_tag(pages[0], Family::kTag36h11, 7, 165.1);
  expect_tag(pages[2], Family::kTag36h11, 586, 165.1);
  ASSERT_TRUE(shell("pdftotext sheet.pdf -"));
  EXPECT_THAT(said(), testing::AllOf(HasSubstr("tag36h11, id 585"), HasSubstr("tag size: 165.1 mm"),
                                     HasSubstr("--tag_size=0.1651")));
}

TEST_F(Printing, APageCanGrowToFit) {
  expect_tag(print({"--ids=0", "--tag_size=0.25", "--paper=fit"}).at(0), Family::kTag36h11, 0, 250);
}

TEST_F(Printing, TheRulerIsTrue) {
  const Pixels page = print({"--ids=0"}).at(0);
  const auto row = page.bytes().subspan(std::lround((297 - 14.6) * kPxPerMm) * page.view.width);
  std::vector<double> ticks_mm;  // At this height there are only those of whole centimetres.
  for (int x = 1; x < 114 * kPxPerMm; ++x) {
    if (row[x] < 200 && row[x - 1] >= 200) ticks_mm.push_back(x / kPxPerMm);
  }
  ASSERT_EQ(ticks_mm.size(), 11);
  EXPECT_NEAR(ticks_mm.back() - ticks_mm.front(), 100, 0.21);
}

#if TAGD_OPENCV_IO
void expect_board(const Pixels& page, const Board& board, std::size_t corners) {
  const std::optional<BoardView> view = BoardFinder(board).find(page.view).view;
  ASSERT_TRUE(view);
  EXPECT_EQ(view->corners.size(), corners);
  const BoardCorner& a = view->corners.front();
  const BoardCorner& b = view->corners.back();
  const double true_mm = 1000 * std::hypot(a.board_m.x - b.board_m.x, a.board_m.y - b.board_m.y);
  EXPECT_NEAR(distance_mm(a.pixel, b.pixel) / true_mm, 1, 0.002);
}

TEST_F(Printing, EachBoardIsFoundAtItsSizeAndCarriesItsCommand) {
  const Board grid = {
      .kind = BoardKind::kAprilGrid, .columns = 7, .rows = 5, .pitch_m = 0.0286, .marker_m = 0.022};
  std::vector<std::tuple<std::string, Board, int>> boards = {
      {"chessboard", {.kind = BoardKind::kChessboard}, 9 * 6}, {"aprilgrid", grid, 7 * 5 * 4}};
  if (TAGD_ARUCO) boards.emplace_back("charuco", Board(), 9 * 6);
  for (const auto& [name, board, corners] : boards) {
    SCOPED_TRACE(name);
    expect_board(print({"--board=" + name, "--paper=letter"}).at(0), board, corners);

    ASSERT_TRUE(shell("pdftotext sheet.pdf - | sed -n 's/^tagd //p'"));
    std::istringstream words(said());
    std::vector<std::string> command(std::istream_iterator<std::string>(words), {});
    ASSERT_THAT(command, testing::Contains("INPUT"));
    command.back() = folder_.path("pages");
    command.push_back("--output=" + folder_.path("lens.yaml"));
    EXPECT_THAT(run_tagd(command).log, HasSubstr("the board is in 1 of 1 frames"));
  }
}
#endif

TEST(PrintCommand, NamesEachMistakeAndWritesNothing) {
  TempFolder folder;
  const std::string mine = folder.write("mine.pdf", "mine");
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes = {
      {{}, "nothing to print"},
      {{"7"}, "see --ids"},
      {{"--ids=587"}, "no id 587"},
      {{"--ids=0-1000", "--family=tag36h10"}, "at most 1000"},
      {{"--ids=1", "--tag_size=0.2"}, "room for 84%"},
      {{"--ids=1", "--tag_size=165.1"}, "in metres is 165.1"},
      {{"--ids=1", "--tag_size=0,1"}, "'0,1' is not a number"},
      {{"--ids=1", "--paper=a5"}, "--paper: 'a5'"},
      {{"--ids=1", "--rows=3"}, "--rows does not apply"},
      {{"--ids=1", "--output=" + mine}, "exists"},
      {{"--ids=1", "--output=" + folder.path("a.png")}, ".pdf or .svg"},
      {{"--ids=1,2", "--output=" + folder.path("a.svg")}, "holds one tag"},
      {{"--board=chessboard", "--rows=2"}, "rows is 2"},
      {{"--board=chessboard", "--dictionary=4x4_50"}, "does not apply to a chessboard"},
      {{"--board=aprilgrid", "--first_id=580"}, "last id is 614"},
      {{"--board=aprilgrid", "--tag_spacing=0"}, "tag spacing"},
      {{"--board=aprilgrid", "--family=tagCircle21h7"}, "black border"},
      {{"--board=charuco", "--marker_size=0.03"}, "marker size"},
  };
  for (auto [arguments, message] : mistakes) {
    arguments.insert(arguments.begin(), {"print", "--output=" + folder.path("a.pdf")});
    const Outcome outcome = run_tagd(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.complaints(), ElementsAre(HasSubstr(message)));
  }
  EXPECT_EQ(read_file(mine), "mine");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace tagd
