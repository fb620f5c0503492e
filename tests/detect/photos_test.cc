#include <fstream>
#include <map>
#include <sstream>

#include "formats/image/image_file.h"
#include "tagd/detector.h"
#include "tests/support/corpus.h"
#include "tools/benchmark/libapriltag.h"

namespace tagd {
namespace {

class Photos : public CorpusTest {
 protected:
  /// The folder's pictures, with the family that sources.tsv gives for each.
  [[nodiscard]] std::map<std::filesystem::path, Family> listed(const std::string& folder) const {
    std::map<std::filesystem::path, Family> photos;
    std::ifstream table(corpus() / "sources.tsv");
    for (std::string line; std::getline(table, line);) {
      std::istringstream row(line);
      std::array<std::string, 8> cells;
      for (std::string& cell : cells) std::getline(row, cell, '\t');
      if (cells[0].starts_with(folder) && cells[7] != "-")
        photos[corpus() / cells[0]] = parse_family(cells[7]);
    }
    EXPECT_FALSE(photos.empty());
    return photos;
  }
};

TEST_F(Photos, GiveTheTagsThatLibapriltagFinds) {
  int expected = 0;
  std::map<Mode, int> found;
  for (const auto& [path, family] : listed("photos/")) {
    const Pixels frame = read_image(path);
    const std::vector<Detection> theirs = libapriltag::tags_at(frame.view, family, {1, 2});
    expected += static_cast<int>(theirs.size());
    for (const Mode mode : {Mode::kBest, Mode::kFast}) {
      Detector detector({.mode = mode, .families = {family}});
      const std::vector<Detection>& ours = detector.detect(frame.view).detections;
      for (const Detection& tag : theirs)
        found[mode] += libapriltag::match_of(tag, ours) != nullptr ? 1 : 0;
    }
  }
  EXPECT_GE(expected, 245);
  EXPECT_EQ(found[Mode::kBest], expected);
  EXPECT_GE(found[Mode::kFast], 220);
}

TEST_F(Photos, OfAnotherKindOfBoardGiveNoTag16h5) {
  Detector detector({.families = {Family::kTag16h5}});
  int photos = 0;
  for (const std::filesystem::path& path :
       std::filesystem::directory_iterator(corpus() / "calibration-board")) {
    if (path.extension() != ".jpg") continue;
    ++photos;
    EXPECT_TRUE(detector.detect(read_image(path).view).detections.empty()) << path;
  }
  EXPECT_GT(photos, 0);
}

TEST_F(Photos, WithoutTagsGiveNone) {
  for (const Mode mode : {Mode::kBest, Mode::kFast}) {
    Detector detector({.mode = mode});
    for (const auto& [path, family] : listed("no-tags/")) {
      EXPECT_TRUE(detector.detect(read_image(path).view).detections.empty()) << path;
    }
  }
}

}  // namespace
}  // namespace tagd
