#pragma once

#include <array>
#include <cstdint>

#include "detect/core/codebook.h"
#include "detect/core/fast_math.h"
#include "detect/core/host_device.h"

namespace tagd {

/// The 4 x 4 cells around a vertex of a tag's grid: bit 4 * row + column of each half.
struct Neighbourhood {
  static constexpr std::uint32_t kInnerFour = 0x0660;

  std::uint32_t bits;  ///< White cells in the low half, and unknown ones in the high half.

  /// 1 or 0.
  [[nodiscard]] TAGD_HOST_DEVICE float white(int cell) const { return as_float(cell); }
  [[nodiscard]] TAGD_HOST_DEVICE float unknown(int cell) const { return as_float(16 + cell); }

  [[nodiscard]] TAGD_HOST_DEVICE bool knows_inner_four() const {
    return (bits >> 16 & kInnerFour) == 0;
  }

 private:
  /// By a mask: GCC does not vectorise a test of one bit, and converting is slow on a GPU.
  [[nodiscard]] TAGD_HOST_DEVICE float as_float(int bit) const {
    return same_bits<float>(static_cast<std::int32_t>(bits << (31 - bit)) >> 31 & kBitsOfOne);
  }
};

/// The colours of one tag's cells. What lies around the tag, or in a family's gaps, is unknown.
class TagPattern {
 public:
  /// Hidden cells are unknown too.
  template <typename Team>
  TAGD_HOST_DEVICE void set(const Team& team, const CodebookView& book, int id,
                            const CellRows& hidden_rows) {
    team.for_each(kPaddedSide, [&](int padded_y) {
      const int y = padded_y - kPadding;
      const bool on_tag = y >= 0 && y < kMaxTagCells && y < book.total_cells;
      const std::uint32_t known = on_tag ? book.known_rows[y] & ~hidden_rows[y] : 0;
      const std::uint32_t white = on_tag ? book.white_border_rows[y] & known : 0;
      rows_[padded_y] = white << kPadding | ~(known << kPadding) << 16;
      if (y != 0) return;
      side_ = book.total_cells;
      edge_length_ = 0;
    });
    team.for_each(book.bits, [&](int bit) {
      const Cell at = book.cell(book.cell_of_bit[bit]);
      const auto is_white = static_cast<std::uint32_t>(book.codes[id] >> bit & 1);
      team.add_to(rows_[kPadding + at.y], (is_white << at.x & ~hidden_rows[at.y]) << kPadding);
    });
    team.for_each(kVerticesAcross * kVerticesAcross, [&](int vertex) {
      const int x = vertex % kVerticesAcross;
      const int y = vertex / kVerticesAcross;
      std::uint32_t bits = 0;
      for (int row = 0; row < 4; ++row) bits |= (rows_[y + row] >> x & 0x000f000f) << 4 * row;
      neighbourhoods_[vertex] = {bits};
    });
    const auto changes = [](std::uint32_t a, std::uint32_t b) {
      return count_bits((a ^ b) & ~((a | b) >> 16) & 0x7fff);
    };
    team.for_each(kPaddedSide - 1, [&](int y) {
      team.add_to(edge_length_,
                  changes(rows_[y + 1], rows_[y + 1] >> 1) + changes(rows_[y + 1], rows_[y]));
    });
  }

  [[nodiscard]] TAGD_HOST_DEVICE int side_cells() const { return side_; }

  /// Vertices run from 0 to side_cells().
  [[nodiscard]] TAGD_HOST_DEVICE Neighbourhood around(int x, int y) const {
    return {neighbourhoods_[y * kVerticesAcross + x].bits};
  }

  /// The length of all edges between a black and a white cell, in cells.
  [[nodiscard]] TAGD_HOST_DEVICE int edge_length() const { return edge_length_; }

 private:
  static constexpr int kVerticesAcross = kMaxTagCells + 1;
  static constexpr int kPadding = 2;
  static constexpr int kPaddedSide = 16;
  static_assert(kMaxTagCells + 2 * kPadding <= kPaddedSide);

  std::array<std::uint32_t, kPaddedSide> rows_;  ///< With halves as in a Neighbourhood.
  std::array<Neighbourhood, squared(kVerticesAcross)> neighbourhoods_;
  int side_;
  int edge_length_;
};

}  // namespace tagd
