#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "draw/random_scene.h"
#include "formats/image/image_file.h"
#include "tests/support/encoders.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Detect : public testing::Test {
 protected:
  [[nodiscard]] std::vector<std::string> files_in(const std::string& name) const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_.path(name))) {
      names.push_back(entry.path().filename());
    }
    return names;
  }

  TempFolder folder_;
  RenderedFrame frame_ =
      random_frame({.width = 640, .height = 480, .tag_count = 3, .min_side_px = 60}, 1);
  std::string image_ = folder_.write("tags.pgm", encode_pgm(frame_.image));
};

TEST_F(Detect, ReportsTagsWhereTheyAre) {
  const Outcome outcome = run_tagd({"detect", image_});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.complaints(), IsEmpty());
  const FrameReport report = outcome.reports().at(0);
  EXPECT_EQ(report.source, image_);
  EXPECT_EQ(std::pair(report.width, report.height), std::pair(640, 480));
  ASSERT_EQ(ids_in(report.result.detections), ids_in(frame_.truth));
  for (std::size_t tag = 0; tag < frame_.truth.size(); ++tag) {
    for (int corner = 0; corner < 4; ++corner) {
      const Point found = report.result.detections[tag].corners[corner];
      const Point truth = frame_.truth[tag].corners[corner];
      EXPECT_LT(std::hypot(found.x - truth.x, found.y - truth.y), 0.25);
    }
  }
}

TEST_F(Detect, LogsTheFallBackToTheCpuUnlessToldToBeQuiet) {
  const Outcome outcome = run_tagd({"detect", image_});
  EXPECT_THAT(outcome.log, testing::ContainsRegex("using the cpu back end: .+"));
  EXPECT_EQ(outcome.reports().at(0).backend, Backend::kCpu);
  EXPECT_EQ(run_tagd({"detect", "--log-level", "warning", image_}).log, "");
}

TEST_F(Detect, SearchesOnlyForTheGivenFamilies) {
  const RenderedFrame mixed =
      random_frame({.families = {Family::kTag25h9, Family::kTagStandard41h12},
                    .tag_count = 4,
                    .min_side_px = 60},
                   2);
  const std::vector<FrameReport> reports =
      run_tagd({"detect", folder_.write("mixed.pgm", encode_pgm(mixed.image)), image_,
                "--family=tag25h9,tagStandard41h12", "--mode=fast", "--decimate=1", "--threads=2",
                "--max_hamming=0", "--repeat=3"})
          .reports();
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(ids_in(reports[0].result.detections), ids_in(mixed.truth));
  EXPECT_THAT(reports[1].result.detections, IsEmpty());
}

TEST_F(Detect, ReportsOnlyTheListedIds) {
  const std::vector<Detection>& tags = frame_.truth;
  const std::string ids =
      "--ids=0-" + std::to_string(tags[0].id) + ", " + std::to_string(tags[2].id);
  EXPECT_EQ(ids_in(run_tagd({"detect", image_, ids}).reports().at(0).result.detections),
            ids_in({tags[0], tags[2]}));
}

TEST_F(Detect, GivesEachFrameOfAVideoItsNumberAndTime) {
  const std::array frames = {frame_.image, GrayImage::filled(640, 480, 0)};
  const std::vector<FrameReport> reports =
      run_tagd({"detect", folder_.write("v.y4m", encode_y4m(frames, "50:1"))}).reports();
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(reports[1].frame, 1);
  EXPECT_EQ(reports[1].capture_ns, 20'000'000);
  EXPECT_THAT(reports[1].result.detections, IsEmpty());
}

TEST_F(Detect, ReportsEachBadInputOnceAndReadsTheOthers) {
  const std::string jpeg = encode_jpeg(frame_.image);
  const Outcome outcome = run_tagd(
      {"detect", folder_.path("gone.png"), image_, folder_.write("empty.png", ""),
       folder_.write("half.jpg", jpeg.substr(0, jpeg.size() / 2)), folder_.write("a.png", "Hello"),
       folder_.write("huge.pgm", "P5 9000 9000 255\n"), folder_.write("half.ppm", "P6 9 9 255\n."),
       folder_.write("bad.mkv", "\x1a\x45\xdf\xa3 and no more of it"), image_});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.reports().size(), 2);
  EXPECT_THAT(
      outcome.complaints(),
      ElementsAre(HasSubstr("gone.png: No such file"), HasSubstr("empty.png: the file is empty"),
                  HasSubstr("half.jpg: the file is truncated"), HasSubstr("a.png: not an image"),
                  testing::ContainsRegex("huge.pgm: .*8192"), HasSubstr("half.ppm: "),
                  HasSubstr("bad.mkv: ")));
}

TEST_F(Detect, KeepsOddNamesAsText) {
  const std::string jpeg = encode_jpeg(frame_.image, {.kind = JpegKind::kProgressive});
  const std::string quoted = folder_.write("odd/a \"café\" {0} %d\n.JPG", jpeg);
  folder_.write("odd/b\xe9.jpg", jpeg);
  const std::vector<FrameReport> reports = run_tagd({"detect", folder_.path("odd")}).reports();
  ASSERT_EQ(reports.size(), 2);
  EXPECT_EQ(reports[0].source, quoted);
  EXPECT_EQ(reports[1].source, folder_.path("odd/b\uFFFD.jpg"));
  EXPECT_EQ(ids_in(reports[1].result.detections), ids_in(frame_.truth));
}

TEST_F(Detect, AnnotatesEachInputUnderANameOfItsOwn) {
  const std::string namesake = folder_.write("tags.jpg", encode_jpeg(frame_.image));
  EXPECT_EQ(run_tagd({"detect", "--annotate=" + folder_.path("a/b"), image_, namesake}).status, 0);
  EXPECT_THAT(files_in("a/b"),
              testing::UnorderedElementsAre("tags.000000.tags.png", "tags-2.000000.tags.png"));
  const Pixels picture = read_image(folder_.path("a/b/tags.000000.tags.png"));
  EXPECT_EQ(picture.view.width, 640);
  EXPECT_FALSE(std::ranges::equal(picture.bytes(), frame_.image.pixels));
}

TEST_F(Detect, DrawsTheStages) {
  EXPECT_EQ(run_tagd({"detect", "--debug_stages=" + folder_.path("stages"), image_}).status, 0);
  EXPECT_GE(files_in("stages").size(), 3);
  for (const std::string& name : files_in("stages")) {
    EXPECT_NO_THROW(read_image(folder_.path("stages/" + name)));
  }
}

TEST_F(Detect, FailsIfItCannotWrite) {
  const Outcome no_folder = run_tagd({"detect", "--annotate=" + image_, image_});
  EXPECT_EQ(no_folder.status, 1);
  EXPECT_THAT(no_folder.complaints(), ElementsAre(HasSubstr("--annotate: cannot make")));
  const Outcome no_space = Program({"detect", image_}, {.output_path = "/dev/full"}).wait();
  EXPECT_EQ(no_space.status, 1);
  EXPECT_THAT(no_space.complaints(), ElementsAre(HasSubstr("standard output: No space")));
}

TEST_F(Detect, ShowsProgressOnATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  ASSERT_TRUE(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
  EXPECT_EQ(Program({"detect", image_, image_}, {.log_path = ptsname(terminal)}).wait().status, 0);
  std::string screen;
  for (char c = 0; read(terminal, &c, 1) == 1;) screen += c;
  close(terminal);
  EXPECT_THAT(screen, HasSubstr("[############............] 50%  frames: 1  tags: 3"));
}

}  // namespace
}  // namespace tagd
