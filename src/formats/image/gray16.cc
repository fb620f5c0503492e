#include "formats/image/gray16.h"

#include <bit>
#include <utility>

namespace tagd {

void swap_word_bytes(Frame& frame) {
  const std::span<std::uint8_t> bytes = frame.bytes();
  for (std::size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
}

void fit_bit_depth(Frame& frame) {
  const std::span<const std::uint8_t> bytes = frame.bytes();
  unsigned high_bits = 0;
  for (std::size_t i = 1; i < bytes.size(); i += 2) high_bits |= bytes[i];
  frame.view.bit_depth = 8 + static_cast<int>(std::bit_width(high_bits));
}

}  // namespace tagd
