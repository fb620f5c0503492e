#include "detect/families/codebook.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <string>

#include "tagd/error.h"

namespace tagd {

double chance_of_match(Family family, int hamming) {
  const FamilyTable& table = family_table(family);
  const int bits = static_cast<int>(table.bit_cells.size());
  double words = 1;
  double at_distance = 1;
  for (int distance = 1; distance <= hamming; ++distance) {
    at_distance *= static_cast<double>(bits + 1 - distance) / distance;
    words += at_distance;
  }
  return std::ldexp(4 * words * static_cast<double>(table.codes.size()), -bits);
}

int most_correctable_bits(Family family) {
  return std::min(kMaxHamming, (family_table(family).min_distance_bits - 1) / 2);
}

int default_max_hamming(Family family) {
  constexpr double kMaxChance = 1.2e-4;
  int hamming = std::min(2, most_correctable_bits(family));
  while (hamming > 0 && chance_of_match(family, hamming) > kMaxChance) --hamming;
  return hamming;
}

Erasures affordable_erasures(Family family, int max_hamming) {
  constexpr double kMaxChance = 2.5e-5;
  const FamilyTable& table = family_table(family);
  const int bits = static_cast<int>(table.bit_cells.size());
  const double words =
      std::min(kMaxChance, chance_of_match(family, max_hamming)) / chance_of_match(family, 0);
  if (words < 1) return {-1, -1};
  // Each of the two readings gets half of the words around a code. No two codes fit either.
  Erasures most{0, -1};
  while (std::ldexp(1, most.many + 1) <= words / 2 && most.many + 1 < table.min_distance_bits)
    ++most.many;
  while (std::ldexp(bits - most.few, most.few + 1) <= words / 2 &&
         most.few + 3 < table.min_distance_bits)
    ++most.few;
  return most;
}

Codebook::Codebook(Family family, std::optional<int> max_hamming, int index_in_plan, TagLook look) {
  const FamilyTable& table = family_table(family);
  codes_.assign(table.codes.begin(), table.codes.end());
  shape_.code_count = static_cast<int>(codes_.size());
  shape_.family = family;
  shape_.index = index_in_plan;
  shape_.reversed = table.reversed_border != look.is_inverted;
  shape_.border_cells = table.border_cells;
  shape_.border_thickness_cells = table.border_thickness_cells;
  shape_.total_cells = table.total_cells;
  shape_.bits = static_cast<int>(table.bit_cells.size());
  shape_.max_hamming = max_hamming.value_or(default_max_hamming(family));

  const int most = most_correctable_bits(family);
  if (shape_.max_hamming < 0 || shape_.max_hamming > most) {
    throw InputError("max_hamming is " + std::to_string(shape_.max_hamming) + ", but " +
                     std::string(table.name) + " allows 0 to " + std::to_string(most));
  }

  shape_.erasures = affordable_erasures(family, shape_.max_hamming);
  map_cells(table);
  disguise(table, look);
  fill_buckets();
}

void Codebook::map_cells(const FamilyTable& table) {
  const int side = table.total_cells;
  const int origin = shape_.origin_cell();
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const int depth = shape_.depth({x, y});
      if (depth >= -1 && depth < table.border_thickness_cells) shape_.known_rows[y] |= 1U << x;
      if (depth == (table.reversed_border ? 0 : -1)) shape_.white_border_rows[y] |= 1U << x;
    }
  }
  if (table.border_thickness_cells > 1) {
    // On a calibration board, black squares touch the tag's corners.
    for (const int y : {0, side - 1}) {
      shape_.known_rows[y] = shape_.white_border_rows[y] &= ~(1U | 1U << (side - 1));
    }
  }
  if (shape_.reversed != table.reversed_border) {
    for (int y = 0; y < side; ++y) shape_.white_border_rows[y] ^= shape_.known_rows[y];
  }
  int bit = shape_.bits;
  for (const CellPosition cell : table.bit_cells) {
    shape_.cell_of_bit[--bit] = (origin + cell.y) * side + origin + cell.x;
    shape_.known_rows[origin + cell.y] |= 1U << (origin + cell.x);
  }
}

/// Every family's cells lie symmetrically, so a mirrored tag is just another code.
void Codebook::disguise(const FamilyTable& table, TagLook look) {
  const int side = table.total_cells;
  const auto cells = std::span(shape_.cell_of_bit).first(shape_.bits);
  std::vector<std::ptrdiff_t> opposite_bits;
  for (const int cell : cells)
    opposite_bits.push_back(std::ranges::find(cells, cell / side * side + side - 1 - cell % side) -
                            cells.begin());

  for (std::uint64_t& code : codes_) {
    if (look.is_inverted) code ^= (std::uint64_t{1} << shape_.bits) - 1;
    if (!look.is_mirrored) continue;
    std::uint64_t mirrored = 0;
    for (int bit = 0; bit < shape_.bits; ++bit) mirrored |= (code >> bit & 1) << opposite_bits[bit];
    code = mirrored;
  }
}

void Codebook::fill_buckets() {
  const int one_code_each = static_cast<int>(std::bit_width(codes_.size()));
  shape_.bucket_bits = std::min(shape_.bits / shape_.chunks(), one_code_each);
  bucket_starts_.assign((shape_.chunks() << shape_.bucket_bits) + 1, 0);
  bucket_ids_.resize(shape_.chunks() * codes_.size());

  const auto for_each_entry = [&](auto visit) {
    for (int chunk = 0; chunk < shape_.chunks(); ++chunk) {
      for (std::size_t id = 0; id < codes_.size(); ++id)
        visit(shape_.bucket(codes_[id], chunk), id);
    }
  };
  for_each_entry([&](int bucket, std::size_t) { ++bucket_starts_[bucket]; });
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  for_each_entry([&](int bucket, std::size_t id) { bucket_ids_[--bucket_starts_[bucket]] = id; });
}

CodebookView Codebook::view() const {
  CodebookView view = shape_;
  view.codes = codes_.data();
  view.bucket_starts = bucket_starts_.data();
  view.bucket_ids = bucket_ids_.data();
  return view;
}

}  // namespace tagd
