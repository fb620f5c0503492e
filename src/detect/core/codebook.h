#pragma once

#include <array>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "tagd/family.h"

namespace tagd {

inline constexpr int kMaxCodeBits = 52;
inline constexpr int kMaxTagCells = 12;  ///< Along a side.
inline constexpr int kMaxHamming = 3;

/// Some of a tag's cells: by row, with bit x for column x.
using CellRows = std::array<std::uint16_t, kMaxTagCells>;

/// One of a tag's cells, counted from its top left.
struct Cell {
  int x;
  int y;
};

/// How much a reading may leave out, if it knows beforehand which bits are damaged.
struct Erasures {
  int many;  ///< With no wrong bit among the rest. Negative if chance alone spells too many codes.
  int few;   ///< With one wrong bit among the rest. Negative if none may be wrong.
};

/// A code that a word matched. Packed so that the better match is the smaller number.
struct CodeMatch {
  static constexpr std::uint32_t kNone = UINT32_MAX;
  std::uint32_t packed = kNone;

  TAGD_HOST_DEVICE static CodeMatch of(int hamming, int id, int quarter_turns) {
    return {static_cast<std::uint32_t>(hamming << 24 | id << 2 | quarter_turns)};
  }
  [[nodiscard]] TAGD_HOST_DEVICE bool found() const { return packed != kNone; }
  [[nodiscard]] TAGD_HOST_DEVICE int hamming() const { return static_cast<int>(packed >> 24); }
  [[nodiscard]] TAGD_HOST_DEVICE int id() const { return static_cast<int>(packed >> 2 & 0xffff); }
  /// Which corner of the quad, as it was read, is the tag's top left.
  [[nodiscard]] TAGD_HOST_DEVICE int quarter_turns() const { return static_cast<int>(packed & 3); }
};

/// A family as the decoder needs it; the arrays are in the memory of the back end that reads them.
///
/// A word is cut into max_hamming + 1 chunks, so one chunk of a correctable word is intact. Each
/// chunk has buckets that list the codes by that chunk's low bits.
struct CodebookView {
  Family family;
  int index;  ///< In the plan.
  bool reversed;
  int border_cells;
  int border_thickness_cells;  ///< Inward from the corners.
  int total_cells;
  int bits;
  int max_hamming;
  Erasures erasures;
  int bucket_bits;
  std::array<std::uint8_t, kMaxCodeBits> cell_of_bit;  ///< y * total_cells + x; lowest bit first.
  CellRows white_border_rows;
  CellRows known_rows;  ///< The border and the bits.
  int code_count;
  const std::uint64_t* codes;
  const std::uint32_t* bucket_starts;  ///< Into bucket_ids; one more than there are buckets.
  const std::uint16_t* bucket_ids;

  /// The first row and column inside the square that the corners span.
  [[nodiscard]] TAGD_HOST_DEVICE int origin_cell() const {
    return (total_cells - border_cells) / 2;
  }
  /// Whether a plain ring is all that lies outside the corners. Other families have bits there.
  [[nodiscard]] TAGD_HOST_DEVICE bool has_margin() const { return origin_cell() == 1; }

  [[nodiscard]] TAGD_HOST_DEVICE int cell_count() const { return squared(total_cells); }

  /// For y * total_cells + x. In float, so that it vectorises.
  [[nodiscard]] TAGD_HOST_DEVICE Cell cell(int cell_index) const {
    const int y = static_cast<int>((static_cast<float>(cell_index) + 0.5F) *
                                   (1 / static_cast<float>(total_cells)));
    return {cell_index - y * total_cells, y};
  }

  /// 0 just inside the square that the corners span, and -1 just outside it.
  [[nodiscard]] TAGD_HOST_DEVICE int depth(Cell at) const {
    return lesser(lesser(at.x, at.y), total_cells - 1 - greater(at.x, at.y)) - origin_cell();
  }

  /// Where a cell's middle is, if the corners span the unit square.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 middle_of(Cell at) const {
    const float first = 0.5F - static_cast<float>(origin_cell());
    return (Vec2{first, first} + to_vec2(at.x, at.y)) * (1 / static_cast<float>(border_cells));
  }

  [[nodiscard]] TAGD_HOST_DEVICE bool is_known(Cell at) const {
    return (known_rows[at.y] >> at.x & 1) != 0;
  }
  [[nodiscard]] TAGD_HOST_DEVICE bool is_white_border(Cell at) const {
    return (white_border_rows[at.y] >> at.x & 1) != 0;
  }

  [[nodiscard]] TAGD_HOST_DEVICE bool allows_second_look() const { return erasures.many >= 0; }

  [[nodiscard]] TAGD_HOST_DEVICE int chunks() const { return max_hamming + 1; }

  [[nodiscard]] TAGD_HOST_DEVICE int bucket(std::uint64_t word, int chunk) const {
    return chunk << bucket_bits |
           static_cast<int>(word >> chunk * bucket_bits & ((1U << bucket_bits) - 1));
  }

  /// The word as read from the quad's next corner. A centre bit, if any, is the lowest and stays.
  [[nodiscard]] TAGD_HOST_DEVICE std::uint64_t turned(std::uint64_t word, int quarter_turns) const {
    const int centre = bits % 4;
    const int ring = bits - centre;
    const int shift = ring / 4 * quarter_turns;
    const std::uint64_t outer = word >> centre;
    const std::uint64_t rotated = (outer << shift | outer >> (ring - shift)) & ((1ULL << ring) - 1);
    return rotated << centre | (word & centre);
  }

  /// The code, in the turn in which its quad was read.
  [[nodiscard]] TAGD_HOST_DEVICE std::uint64_t as_read(CodeMatch match) const {
    return turned(codes[match.id()], (4 - match.quarter_turns()) % 4);
  }

  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE CodeMatch look_up(const Team& team, std::uint64_t word) const {
    std::uint32_t best = CodeMatch::kNone;
    team.for_each(4 * chunks(), [&](int attempt) {
      const std::uint64_t upright = turned(word, attempt % 4);
      const int list = bucket(upright, attempt / 4);
      for (std::uint32_t at = bucket_starts[list]; at < bucket_starts[list + 1]; ++at) {
        const int id = bucket_ids[at];
        const int hamming = count_bits(codes[id] ^ upright);
        if (hamming <= max_hamming)
          best = lesser(best, CodeMatch::of(hamming, id, attempt % 4).packed);
      }
    });
    return {team.least(best)};
  }
};

}  // namespace tagd
