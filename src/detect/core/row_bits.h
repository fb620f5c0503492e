#pragma once

#include "detect/core/host_device.h"

namespace tagd {

/// A stretch of a thresholded row, a bit per pixel with the leftmost lowest. A pixel in neither
/// mask is unknown. Blobs are black pixels that share a side, or white ones that share a side or a
/// corner. They are labelled by runs: stretches of one colour in a row.
template <typename Word>
struct RowBits {
  static constexpr int kPixels = 8 * sizeof(Word);

  Word black;
  Word white;

  /// Bit x tells of pixel x - 1.
  [[nodiscard]] TAGD_HOST_DEVICE RowBits from_left(RowBits previous = {}) const {
    return {black << 1 | previous.black >> (kPixels - 1),
            white << 1 | previous.white >> (kPixels - 1)};
  }

  /// Bit x tells of pixel x + 1.
  [[nodiscard]] TAGD_HOST_DEVICE RowBits from_right(RowBits next = {}) const {
    return {black >> 1 | next.black << (kPixels - 1), white >> 1 | next.white << (kPixels - 1)};
  }

  [[nodiscard]] TAGD_HOST_DEVICE Word known() const { return black | white; }

  [[nodiscard]] TAGD_HOST_DEVICE Word same_as(RowBits other) const {
    return (black & other.black) | (white & other.white);
  }

  [[nodiscard]] TAGD_HOST_DEVICE Word opposite_to(RowBits other) const {
    return (black & other.white) | (white & other.black);
  }
};

/// The fewest joins between a row's runs and those of the row above; bit x is set where one is due.
template <typename Word>
struct RowLinks {
  Word straight;  ///< Pixel x with the one above it: the first of each stretch of such pairs.
  Word falling;   ///< Pixel x with x - 1 above, where two white runs touch by that corner alone.
  Word rising;    ///< Pixel x - 1 with x above, likewise.

  /// Each `left` is that row's from_left.
  TAGD_HOST_DEVICE RowLinks(RowBits<Word> row, RowBits<Word> left, RowBits<Word> above,
                            RowBits<Word> above_left)
      : straight(row.same_as(above) & ~(row.same_as(left) & row.same_as(above_left))),
        falling(row.white & above_left.white & ~left.white & ~above.white),
        rising(left.white & above.white & ~row.white & ~above_left.white) {}
};

/// Bits 0 to `bit`, inclusive.
template <typename Word>
TAGD_HOST_DEVICE Word bits_through(int bit) {
  return (Word{2} << bit) - 1;
}

}  // namespace tagd
