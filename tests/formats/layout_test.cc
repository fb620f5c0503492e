#include "tagd/layout.h"

#include <cmath>

#include "formats/layout/field_size.h"
#include "formats/layout/frc_fields.h"
#include "tagd/pose_solver.h"
#include "tests/formats/samples.h"
#include "tests/support/files.h"
#include "tests/support/synthetic_poses.h"

namespace tagd {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

void expect_sample_field(const Layout& layout) {
  EXPECT_EQ(std::pair(layout.length_m, layout.width_m), std::pair(16.5, 8.0));
  ASSERT_EQ(layout.tags.size(), 2);
  EXPECT_EQ(std::pair(layout.tags[0].id, layout.tags[1].id), std::pair(1, 4));
  const std::array truth = {pose_from_angles({12.5, 7.25, 0.875}, 0, 0, 180),
                            pose_from_angles({2, 0, 1.5}, 0, 0, 90)};
  for (int i = 0; i < 2; ++i) {
    EXPECT_LT(distance_m(layout.tags[i].pose, truth[i]), 1e-12);
    EXPECT_LT(angle_deg(layout.tags[i].pose, truth[i]), 1e-5);
  }
}

TEST(Layout, ReadsWpilibsOldAndNewKeys) {
  const std::string text = sample("wpilib.json");
  expect_sample_field(parse_layout(text));
  expect_sample_field(parse_layout(
      replaced(replaced(text, "\"field\"", "\"field-dimensions\""), "\"tags", "\"field-tags")));
  const std::string sized = replaced(text, "4,", R"(4, "family": "tag25h9", "size_m": 0.05,)");
  EXPECT_EQ(parse_layout(sized).tags[1].family, Family::kTag25h9);
  EXPECT_EQ(parse_layout(sized).tags[1].size_m, 0.05);
}

TEST(Layout, MovesALimelightMapToTheCorner) {
  const Layout layout = parse_layout(sample("limelight.fmap"));
  expect_sample_field(layout);
  EXPECT_EQ(layout.tags[1].family, Family::kTag16h5);
  EXPECT_DOUBLE_EQ(*layout.tags[1].size_m, 0.1524);
}

TEST(Layout, WarnsOfWhatALimelightMapLeavesOpen) {
  const Layout centered = parse_layout(replaced(sample("limelight.fmap"), "field", "x"));
  EXPECT_EQ(centered.tags[0].pose.translation_m[0], 4.25);
  EXPECT_THAT(centered.warnings, ElementsAre(HasSubstr("middle of the field")));
  const Layout partial = parse_layout(replaced(sample("limelight.fmap"), "true", "false"));
  EXPECT_EQ(partial.tags.size(), 1);
  EXPECT_THAT(partial.warnings, ElementsAre(HasSubstr("left out: 1")));
}

TEST(Layout, ALimelightMapWithoutASizeTakesThatOfItsFieldOrTheOneGiven) {
  for (const auto& [name, field] : frc_fields()) {
    std::ostringstream map;
    for (const LayoutTag& tag : field.tags) {
      const auto [x, y, z] = tag.pose.translation_m;
      map << (tag.id == 1 ? R"({"fiducials": [)" : ",")
          << R"({"family": "36h11", "size": 165.1, "id": )" << tag.id
          << R"(, "transform": [1, 0, 0, )" << x - field.length_m / 2 << ", 0, 1, 0, "
          << y - field.width_m / 2 << ", 0, 0, 1, " << z << ", 0, 0, 0, 1]}";
    }
    const Layout layout = parse_layout(map.str() + "]}");
    EXPECT_EQ(layout.width_m, field.width_m) << name;
    EXPECT_NEAR(layout.tags[0].pose.translation_m[0], field.tags[0].pose.translation_m[0], 1e-4);
    EXPECT_THAT(layout.warnings, testing::IsEmpty());
  }
  TempFolder folder;
  const std::string path = folder.write("map", replaced(sample("limelight.fmap"), "field", "x"));
  EXPECT_EQ(read_layout_of_size(path, {16.5, 8}), parse_layout(sample("limelight.fmap")));
}

TEST(Layout, NamesTheCauseOfARefusal) {
  const std::string wpilib = sample("wpilib.json");
  const std::string limelight = sample("limelight.fmap");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {sample("ros.yaml"), "neither WPILib's"},
      {R"({"tags": []})", "has no tags"},
      {replaced(wpilib, "\"ID\": 4", "\"ID\": 1"), "tag 1 is in the layout twice"},
      {replaced(wpilib, "\"ID\": 4", "\"id\": 4"), "'tags[1]' has no 'ID'"},
      {replaced(wpilib, "\"Z\": 1.0", "\"Z\": 0"), "not of length 1"},
      {replaced(limelight, "[-1,", "[1,"), "not a rotation"},
      {replaced(limelight, "165.1", "0.1651"), "the size of tag 1"},
      {replaced(limelight, "16h5", "aruco"), "no AprilTag family"},
  };
  for (const auto& test : cases) {
    EXPECT_THAT(message_of<InputError>([&] { parse_layout(test.first); }), HasSubstr(test.second));
  }
}

TEST(TagSizes, TheMostParticularHolds) {
  const PoseSolver solver({wide_lens(),
                           parse_tag_sizes("0.1, tag16h5=0.2,4=0.3,tag25h9:4=+4e-1,tag36h11=0.5"),
                           parse_layout(sample("limelight.fmap"))});
  EXPECT_EQ(solver.tag_size_m(Family::kTag25h9, 1), 0.1);
  EXPECT_EQ(solver.tag_size_m(Family::kTag16h5, 1), 0.2);
  EXPECT_EQ(solver.tag_size_m(Family::kTag16h5, 4), 0.3);
  EXPECT_EQ(solver.tag_size_m(Family::kTag25h9, 4), 0.4);
  EXPECT_DOUBLE_EQ(*solver.tag_size_m(Family::kTag36h11, 1), 0.1651);
  EXPECT_EQ(PoseSolver({wide_lens()}).tag_size_m(Family::kTag36h11, 1), std::nullopt);
}

TEST(Layout, IsWrittenInWpilibsForm) {
  const Layout layout = {{{4, {{2, 0, 1.5}, {0, 0, 0, 1}}, Family::kTag25h9, 0.05}}, 16.5, 8};
  EXPECT_EQ(to_json(layout),
            R"({"field":{"length":16.5,"width":8},"tags":[{"ID":4,"family":"tag25h9",)"
            R"("size_m":0.05,"pose":{"translation":{"x":2,"y":0,"z":1.5},)"
            R"("rotation":{"quaternion":{"W":0,"X":0,"Y":0,"Z":1}}}}]})"
            "\n");
}

TEST(Layout, ComesBackBitForBit) {
  Random random(1);
  Layout layout = {{}, 50.0 / 3, 57.0 / 7};
  for (int id = 0; id < 500; ++id) {
    LayoutTag& tag = layout.tags.emplace_back(LayoutTag{id, disturbed({}, 5, 90, random)});
    if (id % 2 == 0) tag.size_m = random.uniform(0.01, 1);
    if (id % 3 == 0) tag.family = all_families()[id % all_families().size()];
  }
  EXPECT_TRUE(parse_layout(to_json(layout)) == layout);
}

TEST(Layout, IsNotWrittenWithAnImpossibleValue) {
  EXPECT_THAT(message_of<InputError>([] {
                to_json(Layout{{{3, {{std::nan(""), 0, 0}}}}});
              }),
              HasSubstr("a coordinate of tag 3"));
}

TEST(TagSizes, AreReadInOrder) {
  EXPECT_THAT(parse_tag_sizes(sample("tag_sizes.txt")),
              ElementsAre(TagSize{0.1651}, TagSize{0.1524, Family::kTag16h5}, TagSize{0.05, {}, 7},
                          TagSize{0.2, Family::kTag25h9, 3}));
}

TEST(TagSizes, MistakesAreRefused) {
  for (const char* text : {"0,1651", "165.1", "16cm", "tag9=0.1", "x=0.1", "-1=0.1", "1=1,1=2"}) {
    EXPECT_THROW(parse_tag_sizes(text), InputError) << text;
  }
  EXPECT_THAT(message_of<InputError>([] {
                PoseSolver({wide_lens(), {}, parse_layout(sample("wpilib.json"))});
              }),
              HasSubstr("no size for tag 1"));
}

}  // namespace
}  // namespace tagd
