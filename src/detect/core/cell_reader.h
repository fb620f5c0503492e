#pragma once

#include <array>
#include <cstdint>

#include "detect/core/codebook.h"
#include "detect/core/fast_math.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/host_device.h"
#include "detect/core/sampler.h"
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
    team.for_each(side * side, [&, book](int cell) {
      const Cell at = book.cell(cell);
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

  /// After `read` of about the same corners, not by ratio. Counts the corners of bits that plainly
  /// have the other colour, as when a side of the quad is not the tag's own. Glare, a cable or a
  /// tone curve harms one colour, so this gives the count for the colour that has fewer.
  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE int count_strays(const Team& team, const GrayView& image,
                                                  const Corners& corners, const CodebookView& book,
                                                  const CellReading& reading) const {
    constexpr float kReachCells = 0.35F;
    constexpr float kPlainMargins = 0.6F;
    const std::uint64_t code = book.as_read(reading.match);
    const Homography to_frame(corners);
    const float reach = kReachCells / static_cast<float>(book.border_cells);
    const int plainly = static_cast<int>(kPlainMargins * reading.margin * kUnitsPerLevel);
    int in_whites = 0;
    int in_blacks = 0;
    team.for_each(4 * book.bits, [&](int i) {
      const int cell = book.cell_of_bit[i / 4];
      const Vec2 at =
          book.middle_of(book.cell(cell)) + to_vec2(2 * (i & 1) - 1, (i & 2) - 1) * reach;
      const int threshold = sampler_.level(cell) - levels_[cell];
      const int level = image.sample_x16(image.tap(to_frame(at))) - threshold;
      const bool is_white = (code >> i / 4 & 1) != 0;
      in_whites += static_cast<int>(all_of(is_white, level < -plainly));
      in_blacks += static_cast<int>(all_of(!is_white, level > plainly));
    });
    in_whites = team.sum(in_whites);
    return lesser(in_whites, team.sum(in_blacks));
  }

 private:
  static constexpr int kUnitsPerLevel = 16;
  static constexpr int kUnitsPerOctave = 512;
  static constexpr int kSlopeUnits = 16;

  /// The threshold, a plane, and the mean of white less black.
  struct Border {
    int mean;
    int slope_x;  ///< Per half cell, in kSlopeUnits.
    int slope_y;
    int contrast;
  };

  /// A cell just inside the square that the corners span, and its neighbour just outside.
  struct BorderPair {
    int white;
    int black;
    Cell doubled;  ///< The edge between them from the tag's centre, in half cells.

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
      doubled = in_column ? Cell{edge, offset} : Cell{offset, edge};
    }
  };

  template <typename Team>
  TAGD_HOST_DEVICE void sample_cells(const Team& team, const GrayView& image,
                                     const Corners& corners, const CodebookView& book,
                                     bool by_ratio) {
    sampler_.take_cells(team, image, book, corners, levels_);
    if (!by_ratio) return;
    team.for_each_alike(book.cell_count(), [&](int cell) {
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
  [[nodiscard]] TAGD_HOST_DEVICE int sharpened(Cell at, int side, int sixteenths) const {
    const int cell = at.y * side + at.x;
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
      const bool white = sharpened(book.cell(cell), side, sharpening) > 0;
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
      const Cell at = book.cell(book.cell_of_bit[bit]);
      mirrored |= static_cast<std::uint64_t>(sharpened({at.y, at.x}, side, sharpening) > 0) << bit;
    });
    if (book.look_up(team, team.sum(mirrored)).hamming() < match.hamming()) return {};
    return {true, match, margin};
  }

  CellSampler sampler_;
  std::array<int, kMaxTagCells * kMaxTagCells> levels_;
};

}  // namespace tagd
