#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

#include "detect/core/codebook.h"
#include "detect/core/fast_math.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/host_device.h"
#include "detect/core/threshold.h"

namespace tagd {

/// What the cells of a quad say, if it is taken for a tag of one family.
struct CellReading {
  bool looks_like_tag = false;  ///< It has that family's border, and cells of both colours.
  CodeMatch match;
  float margin = 0;  ///< In grey levels.
};

/// Reads a quad's cells. One team shares one of these; in a kernel it lies in shared memory.
class CellReader {
 public:
  /// `by_ratio` compares the logarithms of levels, which a shadow only shifts.
  template <typename Team>
  TAGD_HOST_DEVICE CellReading read(const Team& team, const GrayView& image, const Corners& corners,
                                    const CodebookView& book, bool by_ratio) {
    // With fewer pixels than cells, any code is chance.
    const float cell_area_px = area(corners) / static_cast<float>(squared(book.border_cells));
    if (cell_area_px < 1) return {};
    sample_cells(team, image, corners, book, by_ratio);
    const Border border = measure_border(team, book);
    if (border.contrast <= 0) return {};

    const int side = book.total_cells;
    team.for_each(side * side, [&](int cell) {
      const Place at = place(cell, side);
      levels_[cell] -= border.mean + (border.slope_x * (2 * at.x + 1 - side) +
                                      border.slope_y * (2 * at.y + 1 - side)) /
                                         kSlopeUnits;
    });
    if (!border_holds(team, book)) return {};
    // Blur is about a pixel wide, so it mixes small cells more.
    CellReading reading = read_bits(team, book, cell_area_px < 9 ? 3 : 2);
    // Cells that lie on the threshold spell a code only by chance.
    if (16 * reading.margin < static_cast<float>(border.contrast)) reading.match = {};
    const float middle_log2 = static_cast<float>(border.mean) / kUnitsPerOctave;
    reading.margin *=
        by_ratio ? kLn2 * near_exp2(middle_log2) / kUnitsPerOctave : 1.0F / kUnitsPerLevel;
    return reading;
  }

 private:
  static constexpr int kUnitsPerLevel = 16;
  static constexpr int kUnitsPerOctave = 512;
  static constexpr int kSlopeUnits = 16;

  struct Place {
    int x;
    int y;
  };

  /// The threshold, a plane, and the mean of white less black.
  struct Border {
    int mean;
    int slope_x;  ///< Per half cell, in kSlopeUnits.
    int slope_y;
    int contrast;
  };

  TAGD_HOST_DEVICE static Place place(int cell, int side) {
    const int y =
        static_cast<int>((static_cast<float>(cell) + 0.5F) * (1 / static_cast<float>(side)));
    return {cell - y * side, y};
  }

  /// A cell just inside the square that the corners span, and its neighbour just outside.
  struct BorderPair {
    int white;
    int black;
    Place doubled;  ///< The edge between them from the tag's centre, in half cells.

    /// `index` is below 4 * border_cells.
    TAGD_HOST_DEVICE BorderPair(int index, const CodebookView& book) {
      const int side = book.total_cells;
      const int along = book.origin_cell() + index / 4;
      const bool far = (index & 1) != 0;
      const bool in_column = (index & 2) != 0;
      const int depth = far ? side - 1 - book.origin_cell() : book.origin_cell();
      const int inside = in_column ? along * side + depth : depth * side + along;
      const int outside = inside + (far ? 1 : -1) * (in_column ? 1 : side);
      white = book.reversed ? inside : outside;
      black = book.reversed ? outside : inside;
      const int edge = far ? book.border_cells : -book.border_cells;
      const int offset = 2 * along + 1 - side;
      doubled = in_column ? Place{edge, offset} : Place{offset, edge};
    }
  };

  template <typename Team>
  TAGD_HOST_DEVICE void sample_cells(const Team& team, const GrayView& image,
                                     const Corners& corners, const CodebookView& book,
                                     bool by_ratio) {
    const Homography to_frame(corners);
    const float cell_size = 1 / static_cast<float>(book.border_cells);
    const float first = 0.5F - static_cast<float>(book.origin_cell());
    const int side = book.total_cells;
    // In steps, so that all but the reading of pixels vectorises.
    team.for_each_alike(side * side, [&](int cell) {
      const Place at = place(cell, side);
      const Vec2 middle{first + static_cast<float>(at.x), first + static_cast<float>(at.y)};
      taps_[cell] = image.tap(to_frame(middle * cell_size));
    });
    team.for_each_alike(side * side,
                        [&](int cell) { levels_[cell] = image.sample_x16(taps_[cell]); });
    if (!by_ratio) return;
    team.for_each_alike(side * side, [&](int cell) {
      levels_[cell] = static_cast<int>(
          kUnitsPerOctave *
          near_log2(static_cast<float>(levels_[cell]) / kUnitsPerLevel + kDarkOffset));
    });
  }

  /// The pairs lie symmetrically about the centre, so the plane's three terms are independent.
  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE Border measure_border(const Team& team,
                                                       const CodebookView& book) const {
    const int pairs = 4 * book.border_cells;
    Border sums{};
    int spread = 0;
    team.for_each(pairs, [&](int index) {
      const BorderPair pair(index, book);
      const int both = levels_[pair.white] + levels_[pair.black];
      sums.mean += both;
      sums.slope_x += both * pair.doubled.x;
      sums.slope_y += both * pair.doubled.y;
      sums.contrast += levels_[pair.white] - levels_[pair.black];
      spread += 2 * squared(pair.doubled.x);
    });
    spread = team.sum(spread);
    return {team.sum(sums.mean) / (2 * pairs), team.sum(sums.slope_x) * kSlopeUnits / spread,
            team.sum(sums.slope_y) * kSlopeUnits / spread, team.sum(sums.contrast) / pairs};
  }

  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE bool border_holds(const Team& team,
                                                   const CodebookView& book) const {
    const int pairs = 4 * book.border_cells;
    int wrong = 0;
    team.for_each(pairs, [&](int index) {
      const BorderPair pair(index, book);
      wrong += static_cast<int>(levels_[pair.white] <= levels_[pair.black]);
    });
    return 4 * team.sum(wrong) <= pairs;
  }

  /// Blur mixes a cell with its neighbours; this takes some of them out again.
  [[nodiscard]] TAGD_HOST_DEVICE int sharpened(int cell, int side, int sixteenths) const {
    const Place at = place(cell, side);
    const int around = (at.x > 0 ? levels_[cell - 1] : 0) + (at.y > 0 ? levels_[cell - side] : 0) +
                       (at.x + 1 < side ? levels_[cell + 1] : 0) +
                       (at.y + 1 < side ? levels_[cell + side] : 0);
    return levels_[cell] - around * sixteenths / 16;
  }

  /// The margin is in the units of levels_.
  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE CellReading read_bits(const Team& team, const CodebookView& book,
                                                       int sharpening) const {
    const int side = book.total_cells;
    std::uint64_t word = 0;
    int above = 0;
    int below = 0;
    team.for_each(book.bits, [&](int bit) {
      const int cell = book.cell_of_bit[bit];
      const bool white = sharpened(cell, side, sharpening) > 0;
      word |= static_cast<std::uint64_t>(white) << bit;
      (white ? above : below) += levels_[cell];
    });
    word = team.sum(word);
    const int whites = count_bits(word);
    const int blacks = book.bits - whites;
    if (lesser(whites, blacks) < book.bits / 8) return {};
    const float margin = lesser(static_cast<float>(team.sum(above)) / static_cast<float>(whites),
                                static_cast<float>(-team.sum(below)) / static_cast<float>(blacks));
    const CodeMatch match = book.look_up(team, word);
    if (!match.found() || match.hamming() == 0) return {true, match, margin};

    // Some codes are, in a mirror, within a few bits of another.
    std::uint64_t mirrored = 0;
    team.for_each(book.bits, [&](int bit) {
      const Place at = place(book.cell_of_bit[bit], side);
      mirrored |= static_cast<std::uint64_t>(sharpened(at.x * side + at.y, side, sharpening) > 0)
                  << bit;
    });
    if (book.look_up(team, team.sum(mirrored)).hamming() < match.hamming()) return {};
    return {true, match, margin};
  }

  std::array<GrayView::Tap, kMaxTagCells * kMaxTagCells> taps_;
  std::array<int, kMaxTagCells * kMaxTagCells> levels_;
};

}  // namespace tagd
