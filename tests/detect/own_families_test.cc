#include <gmock/gmock.h>

#include "detect/families/codebook.h"
#include "draw/random_scene.h"
#include "tagd/error.h"
#include "tests/detect/backends.h"
#include "tests/support/expectations.h"

// ArUco's dictionaries, and the families that users define.

namespace tagd {
namespace {

using testing::HasSubstr;

RenderedFrame frame_of(std::vector<Family> families, int seed = 3) {
  return random_frame({.width = 800,
                       .height = 600,
                       .families = std::move(families),
                       .tag_count = 6,
                       .max_side_px = 70},
                      seed);
}

void expect_truth(Detector detector, const RenderedFrame& frame) {
  const std::vector<Detection>& tags = detector.detect(view_of(frame.image)).detections;
  ASSERT_EQ(tags.size(), frame.truth.size());
  for (std::size_t i = 0; i < tags.size(); ++i) {
    EXPECT_EQ(tags[i].family, frame.truth[i].family);
    EXPECT_EQ(tags[i].id, frame.truth[i].id);
    EXPECT_NEAR(tags[i].corners[0].x, frame.truth[i].corners[0].x, 0.5);
    EXPECT_NEAR(tags[i].corners[0].y, frame.truth[i].corners[0].y, 0.5);
  }
}

/// With its bits in the opposite order.
FamilyDefinition definition_like(Family family, std::size_t count = 20) {
  const FamilyTable& table = family_table(family);
  FamilyDefinition copy = {"like_" + std::string(table.name), table.border_cells, table.total_cells,
                           table.reversed_border};
  for (const CellPosition cell : table.bit_cells)
    copy.bit_cells.insert(copy.bit_cells.begin(), {cell.x, cell.y});
  for (const std::uint64_t code : table.codes.first(count)) {
    std::uint64_t& reversed = copy.codes.emplace_back();
    for (std::size_t bit = 0; bit < table.bit_cells.size(); ++bit)
      reversed = reversed << 1 | (code >> bit & 1);
  }
  return copy;
}

class MoreFamilies : public BackendTest {};

TEST_P(MoreFamilies, EachArucoDictionaryIsFound) {
  for (const Family family : known_families()) {
    if (!is_aruco(family)) continue;
    SCOPED_TRACE(family_name(family));
    for (const Mode mode : {Mode::kBest, Mode::kFast})
      expect_truth(make_detector({.mode = mode, .families = {family}}), frame_of({family}));
  }
}

TEST_P(MoreFamilies, MarkersAndAprilTagsAreFoundTogetherAndOnce) {
  const std::vector shown = {Family::kTag36h11, Family::kAruco4x4Of50, Family::kAruco6x6Of250};
  std::vector searched = shown;
  searched.insert(searched.end(), {Family::kAruco4x4Of1000, Family::kAruco6x6Of1000});
  for (int seed = 0; seed < 4; ++seed) {
    for (const Mode mode : {Mode::kBest, Mode::kFast})
      expect_truth(make_detector({.mode = mode, .families = searched}), frame_of(shown, seed));
  }
}

TEST_P(MoreFamilies, AnAprilTagIsNoSmallMarker) {
  for (const Mode mode : {Mode::kBest, Mode::kFast}) {
    Detector detector = make_detector({.mode = mode, .families = {Family::kAruco4x4Of1000}});
    for (int seed = 0; seed < 12; ++seed)
      EXPECT_THAT(detector.detect(view_of(frame_of({Family::kTag36h11}, seed).image)).detections,
                  testing::IsEmpty());
  }
}

TEST_P(MoreFamilies, AFamilyOfOnesOwnIsFound) {
  for (const Family model : {Family::kTag25h9, Family::kTagStandard41h12}) {
    const Family own = define_family(definition_like(model));
    EXPECT_EQ(tag_bitmap(own, 7), tag_bitmap(model, 7));
    EXPECT_EQ(most_correctable_bits(own), 3);
    expect_truth(make_detector({.families = {own}}), frame_of({own}));
  }
}

TAGD_ON_BOTH_BACKENDS(MoreFamilies);

TEST(OwnFamily, KeepsItsNumberAndIsFoundByName) {
  FamilyDefinition definition = definition_like(Family::kTag16h5, 30);
  const Family first = define_family(definition);
  EXPECT_EQ(define_family(definition), first);
  EXPECT_EQ(family_table(first).min_distance_bits, 5);
  definition.codes.pop_back();
  const Family second = define_family(definition);
  EXPECT_EQ(parse_family("like_tag16h5"), second);
  EXPECT_EQ(id_count(first), id_count(second) + 1);
}

TEST(OwnFamily, IsRefusedWithTheCause) {
  using Change = void (*)(FamilyDefinition&);
  for (const auto& [cause, change] : std::vector<std::pair<const char*, Change>>{
           {"is built in", [](auto& family) { family.name = "tag36h11"; }},
           {"must start with a letter", [](auto& family) { family.name = "a:b"; }},
           {"at most 12", [](auto& family) { family.total_cells = 14; }},
           {"within the tag",
            [](auto& family) {
              family.bit_cells[0] = {INT_MIN, 1};
            }},
           {"two rings",
            [](auto& family) {
              family.bit_cells[0] = {0, 1};
            }},
           {"a quarter turn", [](auto& family) { family.bit_cells.pop_back(); }},
           {"code 2 has more than its 16 bits", [](auto& family) { family.codes[2] = 1 << 16; }},
           {"code 3 is nearly all of one colour", [](auto& family) { family.codes[3] = 1; }},
           {"looks the same when it is turned", [](auto& family) { family.codes[3] = 0x3333; }},
           {"is also code", [](auto& family) { family.codes[3] = family.codes[4]; }}}) {
    FamilyDefinition definition = definition_like(Family::kTag16h5);
    change(definition);
    EXPECT_THAT(message_of<InputError>([&] { define_family(definition); }), HasSubstr(cause));
  }
}

}  // namespace
}  // namespace tagd
