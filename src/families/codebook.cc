#include "families/codebook.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <string>

#include "families/family_table.h"
#include "tagd/error.h"

namespace tagd {

int default_max_hamming(Family family) {
  constexpr double kMaxFalseShare = 1.2e-4;
  const FamilyTable& table = family_table(family);
  const auto bits = static_cast<double>(table.bit_cells.size());
  const double share_per_word = 4 * static_cast<double>(table.codes.size()) / std::exp2(bits);
  if (share_per_word * (1 + bits + bits * (bits - 1) / 2) <= kMaxFalseShare) return 2;
  return share_per_word * (1 + bits) <= kMaxFalseShare ? 1 : 0;
}

Codebook::Codebook(Family family, std::optional<int> max_hamming) {
  const FamilyTable& table = family_table(family);
  codes_ = table.codes;
  shape_.family = family;
  shape_.reversed = table.reversed_border;
  shape_.border_cells = table.border_cells;
  shape_.total_cells = table.total_cells;
  shape_.bits = static_cast<int>(table.bit_cells.size());
  shape_.max_hamming = max_hamming.value_or(default_max_hamming(family));

  const int most = std::min(kMaxHamming, (table.min_distance_bits - 1) / 2);
  if (shape_.max_hamming < 0 || shape_.max_hamming > most) {
    throw InputError("max_hamming is " + std::to_string(shape_.max_hamming) + ", but " +
                     std::string(table.name) + " allows 0 to " + std::to_string(most));
  }

  int bit = shape_.bits;
  for (const CellPosition cell : table.bit_cells) {
    shape_.cell_of_bit[--bit] =
        (shape_.origin_cell() + cell.y) * table.total_cells + shape_.origin_cell() + cell.x;
  }
  fill_buckets();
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
