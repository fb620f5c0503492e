#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "detect/core/host_device.h"

// Walks the bits of a baseline JPEG's scan. The scan is cut into pieces of equal size, and a piece
// can be walked by itself once the state at its start is known. No bits, and no state, make a walk
// read beyond the next piece, or take more than one step for each bit.

namespace tagd::jpeg {

inline constexpr int kBlockSidePx = 8;
inline constexpr int kBlockCoefficients = 64;
inline constexpr int kMaxMcuSideBlocks = 4;
inline constexpr int kPieceBytes = 32;
inline constexpr int kPieceBits = 8 * kPieceBytes;

inline constexpr int kHuffmanTables = 4;  ///< Luma's DC and AC, and then chroma's.
inline constexpr int kFirstLookupBits = 10;
inline constexpr int kSecondLookupBits = 6;
inline constexpr int kSecondLookupEntries = 1 << kSecondLookupBits;
inline constexpr int kMaxLookupEntries = 1 << 14;  ///< Enough for any tables of 8-bit samples.

/// What a Huffman code stands for; or, for a long one, where to look its last bits up.
class Symbol {
 public:
  Symbol() = default;

  /// `size_bits` of value follow the code. `advance` is how far it moves along the zigzag.
  constexpr Symbol(int code_bits, int size_bits, int advance)
      : packed_(
            static_cast<std::uint16_t>((code_bits + size_bits) | size_bits << 5 | advance << 9)) {}

  /// It ends a block, so that a walk from a wrong guess goes on.
  static constexpr Symbol invalid() { return {1, 0, kInvalidAdvance}; }

  /// To a multiple of kSecondLookupEntries.
  static constexpr Symbol link_to(int entry) { return {entry, 0, 0}; }

  [[nodiscard]] TAGD_HOST_DEVICE bool is_link() const { return bits() == 0; }
  [[nodiscard]] TAGD_HOST_DEVICE int link() const { return packed_; }
  [[nodiscard]] TAGD_HOST_DEVICE bool is_invalid() const { return advance() == kInvalidAdvance; }
  [[nodiscard]] TAGD_HOST_DEVICE int bits() const { return packed_ & 31; }
  [[nodiscard]] TAGD_HOST_DEVICE int size_bits() const { return packed_ >> 5 & 15; }
  [[nodiscard]] TAGD_HOST_DEVICE int advance() const { return packed_ >> 9; }

  /// From 32 bits that start with the code.
  [[nodiscard]] TAGD_HOST_DEVICE int value_in(std::uint32_t window) const {
    const int mask = (1 << size_bits()) - 1;
    const int magnitude = static_cast<int>(window >> (32 - bits())) & mask;
    return 2 * magnitude > mask ? magnitude : magnitude - mask;
  }

 private:
  static constexpr int kInvalidAdvance = 127;

  std::uint16_t packed_;
};

/// What a camera sends alike with every frame.
struct alignas(16) Tables {
  std::array<std::uint16_t, kBlockCoefficients> quantizers;  ///< Luma's, column by column.
  int entries;                                               ///< Of `lookup`, that are in use.
  alignas(16) std::array<Symbol, kMaxLookupEntries> lookup;
};

/// How a scan's blocks are arranged. An MCU holds some blocks of luma, and then those of chroma. A
/// segment runs from one restart marker to the next.
struct alignas(kPieceBytes) ScanLayout {
  int luma_columns;  ///< Of an MCU.
  int luma_rows;
  int mcu_blocks;
  int mcu_columns;  ///< Of the picture.
  int mcu_rows;
  int segment_mcus;
  int pieces;

  [[nodiscard]] TAGD_HOST_DEVICE int luma_blocks() const { return luma_columns * luma_rows; }

  /// Where the block in that column and row of the picture comes among the scan's luma blocks.
  [[nodiscard]] TAGD_HOST_DEVICE int luma_index(unsigned column, unsigned row) const {
    const unsigned mcu = row / luma_rows * mcu_columns + column / luma_columns;
    return static_cast<int>((mcu * luma_rows + row % luma_rows) * luma_columns +
                            column % luma_columns);
  }
};

struct PieceFacts {
  static constexpr int kMaxBytesLeft = 63;

  std::uint32_t bytes_left : 6;  ///< In its segment, from its own start.
  std::uint32_t starts_segment : 1;
  std::uint32_t segment : 25;
};

/// A scan as it is packed for walking: its layout; its pieces, without stuffed bytes or markers,
/// and with each segment starting a piece; one spare piece; and the facts of each.
struct PackedScan {
  TAGD_HOST_DEVICE explicit PackedScan(const void* packed)
      : layout(*static_cast<const ScanLayout*>(packed)),
        words(reinterpret_cast<const std::uint32_t*>(static_cast<const ScanLayout*>(packed) + 1)),
        facts(reinterpret_cast<const PieceFacts*>(words_of(layout.pieces + 1))) {}

  [[nodiscard]] TAGD_HOST_DEVICE const std::uint32_t* words_of(int piece) const {
    return words + static_cast<std::ptrdiff_t>(piece) * (kPieceBytes / 4);
  }

  ScanLayout layout;
  const std::uint32_t* words;
  const PieceFacts* facts;
};

/// Where a walk stands between two pieces. A segment starts with all zero.
struct alignas(4) WalkState {
  std::uint16_t offset_bits;  ///< Of the piece's first code.
  std::uint8_t zigzag;
  std::uint8_t block;  ///< Within the MCU.

  bool operator==(const WalkState&) const = default;
};

TAGD_HOST_DEVICE std::uint32_t from_big_endian(std::uint32_t word) {
#ifdef __CUDA_ARCH__
  return __byte_perm(word, 0, 0x0123);
#else
  return __builtin_bswap32(word);
#endif
}

/// Gives the visitor each symbol that starts in the piece, and returns the state for the next one.
template <typename Visitor>
TAGD_HOST_DEVICE WalkState walk_piece(const PackedScan& scan, const Symbol* lookup, int piece,
                                      WalkState state, Visitor& visitor) {
  const int luma_blocks = scan.layout.luma_blocks();
  const int bits_left = 8 * static_cast<int>(scan.facts[piece].bytes_left);
  const std::uint32_t* word = scan.words_of(piece);
  std::uint32_t now = from_big_endian(word[0]);
  std::uint32_t next = from_big_endian(word[1]);
  std::uint32_t ahead = word[2];  // Loaded early, since each step waits for the one before.
  word += 3;

  int at = state.offset_bits;
  int zigzag = state.zigzag;
  int block = state.block;
  while (at < kPieceBits) {
    const auto window =
        static_cast<std::uint32_t>((std::uint64_t{now} << 32 | next) << (at & 31) >> 32);
    const bool is_luma = block < luma_blocks;
    const int table = (is_luma ? 0 : 2) + (zigzag == 0 ? 0 : 1);
    Symbol symbol = lookup[(table << kFirstLookupBits) + (window >> (32 - kFirstLookupBits))];
    if (symbol.is_link()) symbol = lookup[symbol.link() + (window >> 16) % kSecondLookupEntries];
    const int end = at + symbol.bits();
    if (end > bits_left) return {31, 0, 0};  // Nothing fits after it either.

    visitor.take(symbol, window, zigzag, is_luma);
    zigzag += symbol.advance();
    if (zigzag >= kBlockCoefficients) {
      visitor.end_block(is_luma);
      zigzag = 0;
      block = block + 1 == scan.layout.mcu_blocks ? 0 : block + 1;
    }
    if (((at ^ end) & 32) != 0) {
      now = next;
      next = from_big_endian(ahead);
      ahead = *word++;
    }
    at = end;
  }
  return {static_cast<std::uint16_t>(at - kPieceBits), static_cast<std::uint8_t>(zigzag),
          static_cast<std::uint8_t>(block)};
}

/// What a stretch of pieces adds up to, since its start or the last start of a segment in it. As a
/// visitor, it adds up one piece.
struct Tally {
  std::uint32_t blocks;   ///< That ended.
  std::uint32_t luma_dc;  ///< A sum of differences, which wraps.
  std::uint32_t has_start;

  TAGD_HOST_DEVICE void take(Symbol symbol, std::uint32_t window, int zigzag, bool is_luma) {
    if (zigzag == 0 && is_luma) luma_dc += symbol.value_in(window);
  }
  TAGD_HOST_DEVICE void end_block(bool /*is_luma*/) { ++blocks; }

  [[nodiscard]] TAGD_HOST_DEVICE Tally then(const Tally& later) const {
    return later.has_start != 0 ? later
                                : Tally{blocks + later.blocks, luma_dc + later.luma_dc, has_start};
  }
};

/// For each step of the zigzag, the place in a block that is stored column by column.
constexpr std::array<std::uint8_t, kBlockCoefficients> zigzag_places() {
  std::array<std::uint8_t, kBlockCoefficients> places = {};
  int step = 0;
  for (int diagonal = 0; diagonal < 2 * kBlockSidePx - 1; ++diagonal) {
    for (int i = 0; i <= diagonal; ++i) {
      const int column = diagonal % 2 == 0 ? i : diagonal - i;
      const int row = diagonal - column;
      if (column < kBlockSidePx && row < kBlockSidePx)
        places[step++] = static_cast<std::uint8_t>(column * kBlockSidePx + row);
    }
  }
  return places;
}

/// A visitor that stores one piece's luma coefficients, in blocks that were zero. What follows a
/// segment's last block is padding, and is passed over.
class CoefficientWriter {
 public:
  /// `before` is the tally of all earlier pieces, and `places` are zigzag_places().
  TAGD_HOST_DEVICE CoefficientWriter(const PackedScan& scan, int piece, Tally before,
                                     const std::uint8_t* places, std::int16_t* coefficients)
      : places_(places), ends_segment_(scan.facts[piece].bytes_left <= kPieceBytes) {
    const ScanLayout& layout = scan.layout;
    if (scan.facts[piece].starts_segment != 0) before = {};
    const int first_mcu = static_cast<int>(scan.facts[piece].segment) * layout.segment_mcus;
    const int mcus = lesser(layout.segment_mcus, layout.mcu_columns * layout.mcu_rows - first_mcu);
    const int done =
        static_cast<int>(lesser<std::uint32_t>(before.blocks, mcus * layout.mcu_blocks));
    blocks_left_ = mcus * layout.mcu_blocks - done;
    dc_ = before.luma_dc;
    const int luma_index = (first_mcu + done / layout.mcu_blocks) * layout.luma_blocks() +
                           lesser(done % layout.mcu_blocks, layout.luma_blocks());
    block_ = coefficients + static_cast<std::ptrdiff_t>(luma_index) * kBlockCoefficients;
  }

  TAGD_HOST_DEVICE void take(Symbol symbol, std::uint32_t window, int zigzag, bool is_luma) {
    if (blocks_left_ <= 0) return;
    const int step = zigzag + symbol.advance() - 1;
    const bool has_value = zigzag == 0 || symbol.size_bits() != 0;
    if (step >= kBlockCoefficients && (has_value || symbol.is_invalid())) {
      is_damaged_ = true;
    } else if (is_luma && has_value) {
      int value = symbol.value_in(window);
      if (zigzag == 0) value = static_cast<int>(dc_ += value);
      is_damaged_ = is_damaged_ || value != static_cast<std::int16_t>(value);
      block_[places_[step]] = static_cast<std::int16_t>(value);
    }
  }

  TAGD_HOST_DEVICE void end_block(bool is_luma) {
    if (blocks_left_-- > 0 && is_luma) block_ += kBlockCoefficients;
  }

  /// After the walk.
  [[nodiscard]] TAGD_HOST_DEVICE bool is_damaged() const {
    return is_damaged_ || (ends_segment_ && blocks_left_ > 0);
  }

 private:
  const std::uint8_t* places_;
  bool ends_segment_;
  int blocks_left_;  ///< In the segment.
  std::uint32_t dc_;
  std::int16_t* block_;
  bool is_damaged_ = false;
};

}  // namespace tagd::jpeg
