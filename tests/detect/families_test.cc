#include <gmock/gmock.h>

#include <algorithm>

#include "detect/core/team.h"
#include "detect/families/codebook.h"
#include "detect/families/family_table.h"
#include "draw/random.h"
#include "tagd/error.h"
#include "tools/benchmark/libapriltag.h"

namespace tagd {
namespace {

void expect_same_as_libapriltag(Family family) {
  SCOPED_TRACE(family_name(family));
  const FamilyTable& table = family_table(family);
  const libapriltag::FamilyHandle theirs = libapriltag::make_family(family);
  EXPECT_EQ(table.name, theirs->name);
  EXPECT_EQ(table.border_cells, theirs->width_at_border);
  EXPECT_EQ(table.total_cells, theirs->total_width);
  EXPECT_EQ(table.reversed_border, theirs->reversed_border);
  EXPECT_EQ(table.min_distance_bits, theirs->h);
  EXPECT_TRUE(std::ranges::equal(table.codes, std::span(theirs->codes, theirs->ncodes)));
  ASSERT_EQ(table.bit_cells.size(), theirs->nbits);
  for (std::size_t bit = 0; bit < table.bit_cells.size(); ++bit) {
    EXPECT_EQ(table.bit_cells[bit].x, static_cast<int>(theirs->bit_x[bit]));
    EXPECT_EQ(table.bit_cells[bit].y, static_cast<int>(theirs->bit_y[bit]));
  }
  for (const int id : {0, static_cast<int>(table.codes.size()) - 1}) {
    EXPECT_EQ(tag_bitmap(family, id), libapriltag::bitmap(*theirs, id));
  }
}

class Families : public testing::TestWithParam<Family> {};

TEST(Family, TablesMatchLibapriltag) {
  for (const Family family : all_families()) {
    if (family != Family::kTag36h11Border2) expect_same_as_libapriltag(family);
  }
}

TEST_P(Families, EveryCodeIsFoundTurnedAndDamaged) {
  Random random(1);
  const int most = GetParam() == Family::kTag16h5 ? 2 : kMaxHamming;
  for (int limit = 0; limit <= most; ++limit) {
    const Codebook owner(GetParam(), limit);
    const CodebookView book = owner.view();
    for (int id = 0; id < std::ssize(owner.codes()); ++id) {
      std::uint64_t damage = 0;
      while (count_bits(damage) < limit) damage |= 1ULL << random.below(book.bits);
      const int turns = random.below(4);
      const std::uint64_t word = book.turned(book.codes[id] ^ damage, (4 - turns) % 4);
      ASSERT_EQ(book.look_up(SoloTeam(), word).packed, CodeMatch::of(limit, id, turns).packed)
          << id;
    }
  }
}

TEST_P(Families, EveryCodeHasEnoughOfBothColoursToBeRead) {
  const FamilyTable& table = family_table(GetParam());
  const int bits = static_cast<int>(table.bit_cells.size());
  for (const std::uint64_t code : table.codes) {
    ASSERT_GE(std::min(count_bits(code), bits - count_bits(code)), bits / 8);
  }
}

TEST_P(Families, LookUpTakesUnderTwoMegabytes) {
  const Codebook book(GetParam(), GetParam() == Family::kTag16h5 ? 2 : kMaxHamming);
  EXPECT_LT(book.codes().size_bytes() + book.bucket_starts().size_bytes() +
                book.bucket_ids().size_bytes(),
            2'000'000);
}

TEST_P(Families, NamesParseBack) { EXPECT_EQ(parse_family(family_name(GetParam())), GetParam()); }

INSTANTIATE_TEST_SUITE_P(, Families,
                         testing::ValuesIn(all_families().begin(), all_families().end()),
                         [](const auto& test) { return std::string(family_name(test.param)); });

TEST(Family, AnUnknownNameIsRefusedWithTheKnownOnes) {
  EXPECT_THAT([] { parse_family("36h11"); },
              testing::ThrowsMessage<InputError>(testing::ContainsRegex("'36h11'.*tag36h11")));
}

TEST(Family, SmallCodesGetLessCorrection) {
  EXPECT_EQ(default_max_hamming(Family::kTag16h5), 0);
  EXPECT_EQ(default_max_hamming(Family::kTagCircle21h7), 0);
  EXPECT_EQ(default_max_hamming(Family::kTag25h9), 1);
  EXPECT_EQ(default_max_hamming(Family::kTag36h10), 2);
  EXPECT_EQ(default_max_hamming(Family::kTag36h11), 2);
}

}  // namespace
}  // namespace tagd
