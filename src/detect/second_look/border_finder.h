#pragma once

#include <array>
#include <climits>

#include "detect/core/codebook.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/sampler.h"

namespace tagd::second_look {

/// Finds where on a grid a family's border fits best.
class BorderFinder {
 public:
  template <typename Team>
  TAGD_HOST_DEVICE bool find(const Team& team, const GrayView& image, const Grid& grid,
                             const CodebookView& book, Corners& corners) {
    sample(team, image, grid);
    const int places = kSide + 1 - book.total_cells;
    const int sign = book.reversed ? -1 : 1;
    int best = INT_MIN;
    team.for_grid(places, places, [&](int y, int x) {
      const int first = (y + book.origin_cell()) * kSide + x + book.origin_cell();
      // The outer ring counts for less, since a white margin may have been cut off. If it has, the
      // ring within the border tells the tag from a dark ground.
      const int inward = book.border_thickness_cells;
      const int fit = ring(first - kSide - 1, book.border_cells + 2) -
                      3 * ring(first, book.border_cells) +
                      ring(first + inward * (kSide + 1), book.border_cells - 2 * inward);
      best = greater(best, sign * fit * kSide * kSide + first);
    });
    const int first = team.most(best) & (kSide * kSide - 1);
    const int ring_cells = 4 * (book.border_cells - 1);
    if (static_cast<float>(-sign * ring(first, book.border_cells)) <
        kMinBorderInk * kUnit * static_cast<float>(ring_cells))
      return false;
    const auto corner = [&](int right, int down) {
      return grid(to_vec2(first % kSide + right * book.border_cells - kSide / 2,
                          first / kSide + down * book.border_cells - kSide / 2));
    };
    corners = {corner(0, 0), corner(1, 0), corner(1, 1), corner(0, 1)};
    return true;
  }

 private:
  static constexpr int kSide = 16;  ///< Of the cells that are searched, around the grid's vertex.
  static constexpr int kUnit = 64;
  static constexpr float kMinBorderInk = 0.2F;

  template <typename Team>
  TAGD_HOST_DEVICE void sample(const Team& team, const GrayView& image, const Grid& grid) {
    constexpr int kCells = kSide * kSide;
    constexpr float kHalf = 0.5F * (kSide - 1);
    const auto middle = [=](int cell) {
      return grid(to_vec2(cell % kSide, cell / kSide) - Vec2{kHalf, kHalf});
    };
    sampler_.take(team, image, kCells, middle, levels_);
    // The middle cells are the tag's own, so they tell its black and white.
    constexpr int kOwn = 6;
    int low = INT_MAX;
    int high = 0;
    team.for_grid(kOwn, kOwn, [&](int y, int x) {
      const int level = levels_[(kSide - kOwn) / 2 * (kSide + 1) + y * kSide + x];
      low = lesser(low, level);
      high = greater(high, level);
    });
    low = team.least(low);
    high = team.most(high);
    const float scale = kUnit / static_cast<float>(high - low + 1);
    team.for_each_alike(kCells, [&](int cell) {
      levels_[cell] = static_cast<int>(
          scale * static_cast<float>(2 * clamped(levels_[cell], low, high) - low - high));
    });
  }

  /// The sum of the outermost cells of a square.
  [[nodiscard]] TAGD_HOST_DEVICE int ring(int first, int side) const {
    const int last = first + (side - 1) * (kSide + 1);
    int sum = 0;
    for (int i = 1; i < side; ++i) {
      sum += levels_[first + i] + levels_[first + (i - 1) * kSide] + levels_[last - i] +
             levels_[last - (i - 1) * kSide];
    }
    return sum;
  }

  Sampler<kSide * kSide> sampler_;
  std::array<int, kSide * kSide> levels_;  ///< From -kUnit for black to kUnit for white.
};

}  // namespace tagd::second_look
