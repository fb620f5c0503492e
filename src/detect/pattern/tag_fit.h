#pragma once

#include <array>
#include <cstdint>

#include "detect/core/codebook.h"
#include "detect/core/decode.h"
#include "detect/core/gray.h"
#include "detect/pattern/pattern_fit.h"

namespace tagd {

/// Fits a tag's pattern. Where that goes badly, it tries again without the margin, which people
/// write on and cut off. One team shares one of these; in a kernel it lies in shared memory.
class TagFitter {
 public:
  /// Any member of the team may write any part of `result`.
  template <typename Team>
  TAGD_HOST_DEVICE void fit(const Team& team, const GrayView& image, const FrameLens& lens,
                            const CodebookView& book, const TagFind& find,
                            const CellRows& hidden_rows, PatternFit& result) {
    team.for_each(kMaxTagCells, [&](int y) {
      hidden_rows_[y] = hidden_rows[y];
      if (y < 2) fits_[y] = {};
    });

    int tries = 0;
    // One loop, so that a kernel holds one copy of the fit.
    TAGD_NO_UNROLL
    while (true) {
      const bool goes_on = tries > 0 && explains_pixels(fits_[0]);
      fitter_.fit(team, image, lens, book, find.id, goes_on ? fits_[0].corners : find.corners,
                  hidden_rows_, fits_[tries]);
      if (++tries == 2 || !book.has_margin() || disorder(fits_[0]) <= 1) break;
      team.for_each(book.total_cells, [&](int y) {
        const int last = book.total_cells - 1;
        hidden_rows_[y] |= y == 0 || y == last ? (2U << last) - 1 : 1U | 1U << last;
      });
    }
    const int better =
        static_cast<int>(tries == 2 && disorder(fits_[1]) < kMinGain * disorder(fits_[0]));
    bool hides_cells = better == 1;
    for (const int row : hidden_rows) hides_cells = hides_cells || row != 0;
    const PatternFit& last = fits_[tries - 1];
    const bool is_thick = book.has_margin() && (hides_cells || tries == 2) &&
                          explains_pixels(last) &&
                          has_thicker_border(team, image, book, last.corners);
    const bool is_misprint = find.hamming > 0 && last.outcome == PatternFit::kSettled &&
                             looks_misprinted(team, image, lens, book, find);
    team.for_each(1, [&](int) {
      result = fits_[better];
      result.hides_cells = hides_cells;
      if (is_misprint) result.outcome = PatternFit::kMisprint;
      if (is_thick) result.outcome = PatternFit::kThickBorder;
    });
  }

 private:
  static constexpr float kMinGain = 0.5F;

  /// In a sharp tag, glare and covers flip bits nearly as well as a misprint does. In a blurred
  /// one, the fit takes up a part of each flip.
  template <typename Team>
  TAGD_HOST_DEVICE bool looks_misprinted(const Team& team, const GrayView& image,
                                         const FrameLens& lens, const CodebookView& book,
                                         const TagFind& find) {
    constexpr float kMostWhenSharp = 0.94F;
    const float most_when_blurred = find.hamming > 1 ? 0.3F : 0.5F;
    const float blurredness = clamped((fitter_.blur_cells() - 0.16F) / 0.12F, 0.0F, 1.0F);
    // Under that much blur, nothing can be seen to be hidden.
    if (blurredness == 1) team.for_each(kMaxTagCells, [&](int y) { hidden_rows_[y] = 0; });
    return fitter_.misprint(team, image, lens, book, find.id, hidden_rows_, book.max_hamming + 1) >
           kMostWhenSharp + blurredness * (most_when_blurred - kMostWhenSharp);
  }

  /// Whether on all sides the margin has the border's colour, and the next ring the other one, as
  /// on Kalibr's boards.
  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE bool has_thicker_border(const Team& team, const GrayView& image,
                                                         const CodebookView& book,
                                                         const Corners& corners) const {
    const int half_contrast_x16 = static_cast<int>(8 * fitter_.contrast());
    const int side = book.border_cells;
    std::array<int, 4> excess{};
    team.for_grid(4, side, [&](int quarter, int along) {
      const Homography to_frame(turned(corners, quarter));
      const auto level = [&](int depth) {
        return image.sample_x16(image.tap(to_frame(book.middle_of({along + 1, depth + 1}))));
      };
      const int inner_step = level(-1) - level(0);
      const int outer_step = level(-2) - level(-1);
      const int own = lesser((book.reversed ? -outer_step : outer_step) - half_contrast_x16 / 2,
                             half_contrast_x16 - std::abs(inner_step));
      TAGD_UNROLL
      for (int i = 0; i < 4; ++i) excess[i] += i == quarter ? own : 0;
    });
    excess = team.sums(excess);
    return all_of(excess[0] > 0, excess[1] > 0, excess[2] > 0, excess[3] > 0);
  }

  PatternFitter fitter_;
  CellRows hidden_rows_;
  std::array<PatternFit, 2> fits_;
};

}  // namespace tagd
