#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "detect/core/codebook.h"
#include "detect/core/fast_math.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"

namespace tagd {

/// GrayView::sample_x16 for many places, in steps, so that all but the reading of pixels
/// vectorises.
template <int kCapacity>
class Sampler {
 public:
  using Levels = std::array<int, kCapacity>;

  /// Sets levels[i] to the level at place_of(i), which should hold what it reads by value.
  template <typename Team, typename Place>
  TAGD_HOST_DEVICE void take(const Team& team, GrayView image, int count, Place place_of,
                             Levels& levels) {
    team.for_each(count, [&](int i) { taps_[i] = image.tap(place_of(i)); });
    team.for_each_alike(count, [&](int i) {
      const std::uint8_t* upper = image.pixel(taps_[i]);
      std::memcpy(&pixels_[i][0], upper, 2);
      std::memcpy(&pixels_[i][2], upper + image.stride_bytes, 2);
    });
    team.for_each(count, [&](int i) { levels[i] = level(i); });
  }

  /// At the middle of each of a tag's cells.
  template <typename Team>
  TAGD_HOST_DEVICE void take_cells(const Team& team, const GrayView& image,
                                   const CodebookView& book, const Corners& corners,
                                   Levels& levels) {
    const Homography to_image(corners);
    take(
        team, image, book.cell_count(),
        [=](int cell) { return to_image(book.middle_of(book.cell(cell))); }, levels);
  }

  /// As it was last taken.
  [[nodiscard]] TAGD_HOST_DEVICE int level(int i) const {
    const auto word = same_bits<std::uint32_t>(pixels_[i]);
    const auto byte = [word](int at) { return static_cast<int>(word >> 8 * at & 255); };
    return taps_[i].blend_x16(byte(0), byte(1), byte(2), byte(3));
  }

 private:
  std::array<GrayView::Tap, kCapacity> taps_;
  alignas(4) std::array<std::array<std::uint8_t, 4>, kCapacity> pixels_;
};

using CellSampler = Sampler<kMaxTagCells * kMaxTagCells>;

}  // namespace tagd
