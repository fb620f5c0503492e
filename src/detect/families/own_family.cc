#include "detect/families/own_family.h"

#include <algorithm>
#include <set>

#include "detect/core/codebook.h"
#include "tagd/error.h"

namespace tagd {
namespace {

using Place = std::array<int, 2>;

void require(bool holds, const std::string& rule) {
  if (!holds) throw InputError("the family's " + rule);
}

void check_shape(const FamilyDefinition& family) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const std::string& name = family.name;
  require(
      name.size() <= 64 && name.find_first_of(kLetters) == 0 &&
          name.find_first_not_of(std::string(kLetters) + "0123456789_-") == std::string::npos,
      "name must start with a letter, and have up to 64 letters, digits, dashes and underscores");
  const int side = family.border_cells;
  require(side >= 4 && side < kMaxTagCells && family.total_cells <= kMaxTagCells &&
              family.total_cells > side && (family.total_cells - side) % 2 == 0,
          "border must be at least 4 cells wide, in the middle of a larger tag of at most 12");
  require(family.bit_cells.size() >= 9 && family.bit_cells.size() <= kMaxCodeBits,
          "codes must have 9 to 52 bits");
  require(!family.codes.empty() && family.codes.size() <= UINT16_MAX, "ids must number 1 to 65535");

  const std::set<Place> cells(family.bit_cells.begin(), family.bit_cells.end());
  require(cells.size() == family.bit_cells.size(), "bits must each have a cell of their own");
  const int rim = (family.total_cells - side) / 2;
  for (const auto& [x, y] : cells) {
    require(std::min(x, y) >= -rim && std::max(x, y) < side + rim, "bits must lie within the tag");
    const int depth = std::min(std::min(x, y), side - 1 - std::max(x, y));
    require(depth != 0 && depth != -1, "bits must not lie on the two rings of its border");
    require(cells.contains({side - 1 - y, x}) && cells.contains({side - 1 - x, y}),
            "bits must lie so that a quarter turn and a mirror leave them in place");
  }
}

/// The top quarter, then the same cells turned to each other side, and last any middle one. A turn
/// of the tag is then a rotation of the word.
std::vector<CellPosition> in_turning_order(const FamilyDefinition& family) {
  const int last = family.border_cells - 1;
  std::vector<CellPosition> cells;
  const auto add = [&](int x, int y) {
    cells.push_back({static_cast<std::int8_t>(x), static_cast<std::int8_t>(y)});
  };
  for (const auto& [x, y] : family.bit_cells) {
    if (x >= y && x < last - y) add(x, y);
  }
  for (std::size_t i = 0, quarter = cells.size(); i < 3 * quarter; ++i)
    add(last - cells[i].y, cells[i].x);
  if (cells.size() < family.bit_cells.size()) add(last / 2, last / 2);
  return cells;
}

std::vector<std::uint64_t> codes_for(const FamilyDefinition& family,
                                     std::span<const CellPosition> cells) {
  const int bits = static_cast<int>(cells.size());
  std::vector<std::ptrdiff_t> shifts;
  for (const CellPosition cell : cells)
    shifts.push_back(family.bit_cells.end() - 1 -
                     std::ranges::find(family.bit_cells, Place{cell.x, cell.y}));
  std::vector<std::uint64_t> codes;
  for (const std::uint64_t given : family.codes) {
    const std::string subject = "code " + std::to_string(codes.size());
    require(given >> bits == 0, subject + " has more than its " + std::to_string(bits) + " bits");
    require(std::min(count_bits(given), bits - count_bits(given)) >= bits / 8,
            subject + " is nearly all of one colour");
    std::uint64_t& code = codes.emplace_back();
    for (const std::ptrdiff_t shift : shifts) code = code << 1 | (given >> shift & 1);
  }
  return codes;
}

/// Between any two codes in any turns, as far as the correction of bits cares. Two words that
/// differ in fewer bits than there are chunks agree in a whole chunk.
int min_distance_bits(std::span<const std::uint64_t> codes, int bits) {
  constexpr int kChunks = 2 * kMaxHamming + 1;
  CodebookView shape{};
  shape.bits = bits;
  std::vector<std::pair<std::uint64_t, int>> words;
  for (int id = 0; id < std::ssize(codes); ++id) {
    for (int turns = 0; turns < 4; ++turns) words.emplace_back(shape.turned(codes[id], turns), id);
  }
  int least = kChunks;
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    const std::uint64_t mask =
        (1ULL << bits * (chunk + 1) / kChunks) - (1ULL << bits * chunk / kChunks);
    std::ranges::sort(words, {}, [&](const auto& word) { return word.first & mask; });
    for (auto one = words.begin(); one != words.end(); ++one) {
      for (auto other = one + 1; other != words.end() && ((one->first ^ other->first) & mask) == 0;
           ++other) {
        least = std::min(least, count_bits(one->first ^ other->first));
        if (least > 0) continue;
        throw InputError(
            "the family's code " + std::to_string(one->second) +
            (one->second == other->second
                 ? " looks the same when it is turned"
                 : " is also code " + std::to_string(other->second) + ", in some turn"));
      }
    }
  }
  return least;
}

}  // namespace

OwnFamily::OwnFamily(FamilyDefinition definition) : definition_(std::move(definition)) {
  check_shape(definition_);
  cells_ = in_turning_order(definition_);
  codes_ = codes_for(definition_, cells_);
  table_ = {.name = definition_.name,
            .border_cells = definition_.border_cells,
            .total_cells = definition_.total_cells,
            .reversed_border = definition_.reversed_border,
            .min_distance_bits = min_distance_bits(codes_, static_cast<int>(cells_.size())),
            .bit_cells = cells_,
            .codes = codes_};
}

}  // namespace tagd
