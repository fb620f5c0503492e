#pragma once

#include <span>

#include "detect/jpeg/huffman.h"

namespace tagd::jpeg {

/// What the tables are built from.
struct TableSpecs {
  std::array<std::uint16_t, kBlockCoefficients> quantizers;  ///< As in Tables.
  std::array<HuffmanSpec, kHuffmanTables> huffman;

  bool operator==(const TableSpecs&) const = default;
};

struct Header {
  int width;
  int height;
  ScanLayout layout;  ///< Without its count of pieces.
  TableSpecs tables;
  std::span<const std::uint8_t> scan;  ///< And all that follows it.
};

/// Takes a sequential JPEG of 8 bits with Huffman codes and one scan, in grey or YCbCr, whose luma
/// is at full size and whose two chromas share their tables. It takes nothing that libjpeg refuses.
/// Throws InputError.
Header parse_header(std::span<const std::uint8_t> bytes);

}  // namespace tagd::jpeg
