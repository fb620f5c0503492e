#pragma once

#include <array>
#include <cstdint>

#include "detect/jpeg/walk.h"

namespace tagd::jpeg {

/// A Huffman table as a file gives it.
struct HuffmanSpec {
  /// Of the codes of each length. They add up to 256 at most.
  std::array<std::uint8_t, 16> counts;
  std::array<std::uint8_t, 256> values;

  bool operator==(const HuffmanSpec&) const = default;
};

/// What a camera means when it sends no table.
const HuffmanSpec& usual_spec(int table);

/// Fills the lookup. Throws InputError.
void build_lookup(const std::array<HuffmanSpec, kHuffmanTables>& specs, Tables& tables);

}  // namespace tagd::jpeg
