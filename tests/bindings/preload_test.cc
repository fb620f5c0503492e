#include <gmock/gmock.h>

#include <iterator>
#include <map>
#include <sstream>

#include "draw/random_scene.h"
#include "tests/support/encoders.h"
#include "tests/support/program.h"

namespace tagd {
namespace {

using Findings = std::map<std::pair<std::string, int>, std::vector<double>>;

Findings findings_in(const GrayImage& image, const std::string& preload) {
  TempFolder folder;
  const std::string frame = folder.write("frame.pgm", encode_pgm(image));
  const Outcome outcome =
      Program({"LD_PRELOAD=" + preload, TAGD_USER, frame}, {.program = "/usr/bin/env"}).wait();
  EXPECT_EQ(outcome.status, 0) << outcome.log;
  Findings findings;
  std::istringstream lines(outcome.output);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    Findings::key_type name;
    words >> name.first >> name.second;
    findings[name].assign(std::istream_iterator<double>(words), {});
  }
  return findings;
}

TEST(Preload, GivesTheSameTagsAndPosesAndLeavesAnUnknownFamilyAlone) {
  const RenderedFrame frame = random_frame(
      {.families = {Family::kTag36h11, Family::kTag25h9}, .min_side_px = 70, .max_side_px = 120},
      2);
  const Findings before = findings_in(frame.image, "");
  const Findings after = findings_in(frame.image, TAGD_PRELOAD);
  ASSERT_GE(before.size(), 6);
  for (const auto& [name, theirs] : before) {
    const std::vector<double>& own = after.at(name);
    EXPECT_EQ(own == theirs, name.first == "tag25h9");
    for (std::size_t i = 0; i < 8; ++i) EXPECT_NEAR(own.at(i), theirs.at(i), 0.6);
    for (std::size_t i = 8; i < 11; ++i) EXPECT_NEAR(own.at(i), theirs.at(i), 0.02);
  }
  for (const Detection& truth : frame.truth) {
    if (truth.family != Family::kTag36h11) continue;
    EXPECT_NEAR(after.at({"tag36h11", truth.id}).at(0), truth.corners[0].x + 0.5, 0.1);
  }
}

TEST(Preload, FindsATagInShadowToo) {
  GrayImage image =
      render({.tags = {{.id = 5, .corners = {{{400, 500}, {600, 490}, {590, 300}, {410, 310}}}}},
              .sensor = {.blur_sigma_px = 0.7, .noise_sigma_levels = 1}})
          .image;
  for (int y = 0; y < image.height; ++y) {
    for (std::uint8_t& level : image.row(y).subspan(300 + y / 2)) level /= 4;
  }
  EXPECT_THAT(findings_in(image, ""), testing::IsEmpty());
  EXPECT_EQ(findings_in(image, TAGD_PRELOAD).count({"tag36h11", 5}), 1);
}

TEST(Preload, PassesOnAFrameThatTagdRefuses) {
  EXPECT_THAT(findings_in(GrayImage::filled(8200, 32, 100), TAGD_PRELOAD), testing::IsEmpty());
}

}  // namespace
}  // namespace tagd
