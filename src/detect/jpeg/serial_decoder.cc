#include "detect/jpeg/serial_decoder.h"

#include <algorithm>

#include "detect/jpeg/dct.h"

namespace tagd::jpeg {
namespace {

/// Writes, and adds up as well, since the next piece needs the tally.
struct TallyingWriter {
  CoefficientWriter writer;
  Tally tally;

  void take(Symbol symbol, std::uint32_t window, int zigzag, bool is_luma) {
    writer.take(symbol, window, zigzag, is_luma);
    tally.take(symbol, window, zigzag, is_luma);
  }
  void end_block(bool is_luma) {
    writer.end_block(is_luma);
    tally.end_block(is_luma);
  }
};

/// Says whether the block was in range.
bool transform_block(const std::int16_t* coefficients, const Tables& tables, std::uint8_t* pixels,
                     std::ptrdiff_t stride_bytes) {
  bool is_whole = true;
  std::array<Line, kBlockSidePx> rows;
  for (int x = 0; x < kBlockSidePx; ++x) {
    Line column;
    for (int y = 0; y < kBlockSidePx; ++y) {
      column[y] = coefficients[x * kBlockSidePx + y] * tables.quantizers[x * kBlockSidePx + y];
    }
    is_whole = is_whole && is_in_range(column);
    column = transform_column(column);
    for (int y = 0; y < kBlockSidePx; ++y) rows[y][x] = column[y];
  }
  for (int y = 0; y < kBlockSidePx; ++y) {
    is_whole = is_whole && is_in_range(rows[y]);
    std::ranges::copy(transform_row(rows[y]), pixels + y * stride_bytes);
  }
  return is_whole;
}

}  // namespace

FrameView SerialDecoder::decode(std::span<const std::uint8_t> bytes) {
  packer_.open(bytes);
  packed_.resize(std::max(packed_.size(), packer_.most_packed_bytes() / sizeof(ScanLayout) + 1));
  packer_.pack(packed_.data());
  const PackedScan scan(packed_.data());
  const ScanLayout& layout = scan.layout;
  const std::size_t stride_bytes =
      std::size_t{kBlockSidePx} * layout.mcu_columns * layout.luma_columns;
  pixels_.resize(stride_bytes * kBlockSidePx * layout.mcu_rows * layout.luma_rows);
  coefficients_.assign(pixels_.size(), 0);
  if (!write_coefficients(scan) ||
      !transform_blocks(layout, static_cast<std::ptrdiff_t>(stride_bytes)))
    throw InputError(kDamaged);
  return {pixels_.data(), packer_.width(), packer_.height(), stride_bytes};
}

bool SerialDecoder::write_coefficients(const PackedScan& scan) {
  static constexpr std::array kPlaces = zigzag_places();
  WalkState state = {};
  Tally before = {};
  for (int piece = 0; piece < scan.layout.pieces; ++piece) {
    const std::uint32_t starts = scan.facts[piece].starts_segment;
    TallyingWriter visitor = {{scan, piece, before, kPlaces.data(), coefficients_.data()},
                              {0, 0, starts}};
    state = walk_piece(scan, packer_.tables().lookup.data(), piece,
                       starts != 0 ? WalkState{} : state, visitor);
    if (visitor.writer.is_damaged()) return false;
    before = before.then(visitor.tally);
  }
  return true;
}

bool SerialDecoder::transform_blocks(const ScanLayout& layout, std::ptrdiff_t stride_bytes) {
  for (int row = 0; row < layout.mcu_rows * layout.luma_rows; ++row) {
    for (int column = 0; column < layout.mcu_columns * layout.luma_columns; ++column) {
      const std::size_t first = std::size_t{kBlockCoefficients} * layout.luma_index(column, row);
      std::uint8_t* corner = &pixels_[(row * stride_bytes + column) * kBlockSidePx];
      if (!transform_block(&coefficients_[first], packer_.tables(), corner, stride_bytes))
        return false;
    }
  }
  return true;
}

}  // namespace tagd::jpeg
