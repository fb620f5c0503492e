#include "formats/image/gray16.h"

#include <bit>
#include <utility>

namespace tagd {

void swap_word_bytes(Pixels& pixels) {
  const std::span<std::uint8_t> bytes = pixels.bytes();
  for (std::size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
}

void fit_bit_depth(Pixels& pixels) {
  const std::span<const std::uint8_t> bytes = pixels.bytes();
  unsigned high_bits = 0;
  for (std::size_t i = 1; i < bytes.size(); i += 2) high_bits |= bytes[i];
  pixels.view.bit_depth = 8 + static_cast<int>(std::bit_width(high_bits));
}

}  // namespace tagd
