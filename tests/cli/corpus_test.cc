#include "tests/support/corpus.h"

#include <gmock/gmock.h>

#include "tests/support/program.h"

namespace tagd {
namespace {

class RealFiles : public CorpusTest {};

TEST_F(RealFiles, TheVideoHasTagsThreeAndFourInEachFrame) {
  if (TAGD_FFMPEG == 0) GTEST_SKIP() << "this build reads no MP4";
  const std::string video = corpus() / "video/wpical-wall-pair.mp4";
  const Outcome outcome = run_tagd({"run", "--source=" + video, "--pace=fast", "--threads=2"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.complaints(), testing::IsEmpty());
  const std::vector<FrameReport> reports = outcome.reports();
  EXPECT_EQ(reports.size(), 159);
  for (const FrameReport& report : reports) {
    EXPECT_THAT(ids_in(report.result.detections), testing::ElementsAre(3, 4)) << report.frame;
  }
}

TEST_F(RealFiles, EveryPhotoIsReadWithoutComplaint) {
  const std::filesystem::path photos = corpus() / "photos";
  const Outcome outcome = run_tagd({"detect", "--mode=fast", photos});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.complaints(), testing::IsEmpty());
  int photo_count = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(photos)) {
    if (file.extension() == ".jpg" || file.extension() == ".png") ++photo_count;
  }
  EXPECT_EQ(outcome.reports().size(), photo_count);
}

}  // namespace
}  // namespace tagd
