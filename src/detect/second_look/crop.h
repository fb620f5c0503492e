#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/host_device.h"

namespace tagd::second_look {

/// A small picture of a part of a larger one. It bounds the work on that part, and averages its
/// noise.
struct Crop {
  static constexpr int kStride = 64;  ///< And the most pixels along a side.
  static constexpr int kWordPx = 8;   ///< Rows are filled to a whole number of words.

  using Levels = std::array<std::uint8_t, kStride * kStride>;

  alignas(kWordPx) Levels levels;
  int width;
  int height;
  Grid to_image;

  [[nodiscard]] TAGD_HOST_DEVICE GrayView view() const {
    return {levels.data(), kStride, width, height};
  }

  /// The size of a pixel in the larger picture.
  [[nodiscard]] TAGD_HOST_DEVICE float step_px() const { return length(to_image.along_x); }

  /// Before its first use by loops that run over whole rows, and mask what lies beyond its width.
  template <typename Team>
  TAGD_HOST_DEVICE void clear(const Team& team) {
    team.for_each_alike(kStride * kStride / kWordPx,
                        [&](int word) { std::memset(&levels[word * kWordPx], 0, kWordPx); });
  }

  /// Shrinks a box by the least whole factor that makes it fit `most_side`. Beyond the image, its
  /// outer pixels repeat.
  template <typename Team>
  TAGD_HOST_DEVICE void take(const Team& team, GrayView image, const Box& box, int most_side) {
    const auto whole = [](float at) { return rounded(clamped(at, -1e5F, 1e5F)); };
    const int left = whole(box.low.x);
    const int top = whole(box.low.y);
    const int width_px = greater(whole(box.high.x) + 1 - left, 2);
    const int height_px = greater(whole(box.high.y) + 1 - top, 2);
    const int step = divide_up(greater(width_px, height_px), most_side);
    const int columns = greater(divide_up(width_px, step), 2);
    const int rows = greater(divide_up(height_px, step), 2);
    const int gap = step == 1 ? 0 : (step + 1) / 2;
    const int words = divide_up(columns, kWordPx);
    const auto row = [=](int y) { return image.row(clamped(top + y, 0, image.height - 1)); };

    if (step == 1 && left >= 0 && left + words * kWordPx <= image.width) {
      team.for_grid(rows, words, [=, this](int y, int word) {
        std::memcpy(&levels[y * kStride + word * kWordPx], row(y) + left + word * kWordPx, kWordPx);
      });
    } else {
      const auto shrink = [&](auto column) {
        team.for_grid(rows, words * kWordPx, [=, this](int y, int x) {
          const std::uint8_t* upper = row(y * step);
          const std::uint8_t* lower = row(y * step + gap);
          levels[y * kStride + x] =
              static_cast<std::uint8_t>((upper[column(x, 0)] + upper[column(x, 1)] +
                                         lower[column(x, 0)] + lower[column(x, 1)] + 2) /
                                        4);
        });
      };
      if (left < 0 || left + words * kWordPx * step > image.width) {
        shrink([=](int x, int second) {
          return clamped(left + x * step + second * gap, 0, image.width - 1);
        });
      } else if (step == 2) {
        shrink([=](int x, int second) { return left + 2 * x + second; });
      } else if (step == 3) {
        shrink([=](int x, int second) { return left + 3 * x + 2 * second; });
      } else {
        shrink([=](int x, int second) { return left + x * step + second * gap; });
      }
    }
    team.for_each(1, [&](int) {
      width = columns;
      height = rows;
      to_image = {to_vec2(left, top) + to_vec2(gap, gap) * 0.5F, to_vec2(step, 0),
                  to_vec2(0, step)};
    });
  }
};

/// Room that one step after another uses for a picture of its own.
using Scratch = std::array<std::int16_t, 160 * Crop::kStride>;

TAGD_HOST_DEVICE Corners mapped(const Grid& map, const Corners& corners) {
  return {map(corners[0]), map(corners[1]), map(corners[2]), map(corners[3])};
}

TAGD_HOST_DEVICE Corners unmapped(const Grid& map, const Corners& corners) {
  return {map.inverse(corners[0]), map.inverse(corners[1]), map.inverse(corners[2]),
          map.inverse(corners[3])};
}

}  // namespace tagd::second_look
