#pragma once

#include <array>
#include <cstdlib>

#include "detect/core/codebook.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/sampler.h"

namespace tagd::second_look {

/// The means of the darker and of the brighter cells of a tag, without its margin.
struct Shades {
  float dark;
  float range;  ///< 0 if nearly all cells are of one shade.

  /// level_of(cell) gives an integer.
  template <typename Team, typename Level>
  TAGD_HOST_DEVICE static Shades of(const Team& team, const CodebookView& book, Level level_of) {
    const int first = book.has_margin() ? 1 : 0;
    const int side = book.total_cells - 2 * first;
    const auto level = [&](int y, int x) { return level_of(Cell{first + x, first + y}); };
    int sum = 0;
    team.for_grid(side, side, [&](int y, int x) { sum += level(y, x); });
    const int mean = team.sum(sum) / (side * side);
    int brights = 0;
    int excess = 0;
    team.for_grid(side, side, [&](int y, int x) {
      brights += static_cast<int>(level(y, x) > mean);
      excess += greater(level(y, x) - mean, 0);
    });
    brights = team.sum(brights);
    const int darks = side * side - brights;
    const auto total = static_cast<float>(team.sum(excess));
    if (lesser(brights, darks) < side / 2) return {};
    const float below = total / static_cast<float>(darks);
    return {static_cast<float>(mean) - below, below + total / static_cast<float>(brights)};
  }
};

/// Tells cheaply whether a quad is worth fitting.
class LikenessMeter {
 public:
  /// The sum of three differences, each as a share of the contrast: across the border, from the
  /// border to the bits, and from the bits to their neighbours. A sharp tag has 2.5.
  template <typename Team>
  TAGD_HOST_DEVICE float measure(const Team& team, const GrayView& image, const CodebookView& book,
                                 const Corners& corners) {
    if (!is_proper_quad(corners)) return 0;
    sampler_.take_cells(team, image, book, corners, levels_);
    const int side = book.total_cells;
    const Shades shades =
        Shades::of(team, book, [&](Cell at) { return levels_[at.y * side + at.x]; });
    if (shades.range == 0) return 0;

    constexpr float kLeeway = 0.1F;
    const int dark = static_cast<int>(shades.dark - kLeeway * shades.range);
    const int range = static_cast<int>((1 + 2 * kLeeway) * shades.range) + 1;
    int inside = 0;
    int outside = 0;
    team.for_each_alike(side * side, [&, book](int cell) {
      const int light = levels_[cell] = clamped(levels_[cell] - dark, 0, range);
      const int depth = book.depth(book.cell(cell));
      inside += depth == 0 ? light : 0;
      outside += depth == -1 ? light : 0;
    });
    int bits = 0;
    int changes = 0;
    team.for_each(book.bits, [&](int bit) {
      const int cell = book.cell_of_bit[bit];
      const Cell at = book.cell(cell);
      bits += levels_[cell];
      changes += std::abs(levels_[cell] - levels_[cell + (2 * at.x < side ? 1 : -1)]) +
                 std::abs(levels_[cell] - levels_[cell + (2 * at.y < side ? side : -side)]);
    });
    // From the border's colour to the other.
    const auto mean = [&](int sum, int count) {
      return static_cast<float>(team.sum(sum)) / static_cast<float>(count * range);
    };
    const auto paleness = [&](int sum, int count) {
      return book.reversed ? 1 - mean(sum, count) : mean(sum, count);
    };
    const float border = paleness(inside, 4 * book.border_cells - 4);
    // A clean border counts for something where the margin is cut off, too.
    constexpr float kNoMargin = 0.62F;
    const float margin =
        greater(paleness(outside, 4 * book.border_cells + 4), kNoMargin - 2 * border);
    const float steps = margin + paleness(bits, book.bits) - 2 * border;
    return steps + mean(changes, book.bits);
  }

 private:
  CellSampler sampler_;
  CellSampler::Levels levels_;
};

}  // namespace tagd::second_look
