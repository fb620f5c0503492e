#pragma once

#include <array>
#include <cstdint>

#include "detect/core/codebook.h"
#include "detect/core/gray.h"
#include "detect/pattern/pattern_model.h"
#include "detect/pattern/tag_pattern.h"
#include "detect/pattern/tag_plane.h"

namespace tagd {

/// Reads a tag's bits again through the fitted model, which knows the blur and the true corners. A
/// pattern with too many wrong bits may have passed because one of those was misread.
class MisprintCheck {
 public:
  /// How clearly the `count` most doubtful bits have the other colour: from 0 to 1, in the mean.
  template <typename Team>
  TAGD_HOST_DEVICE float measure(const Team& team, const GrayView& image, const CodebookView& book,
                                 const TagPlane& plane, const TagPattern& pattern,
                                 const PatternModel& model, int count) {
    const float half_side = 0.5F * static_cast<float>(book.total_cells);
    team.for_each(book.bits, [&](int bit) { sums_[bit] = {0, 1}; });
    // At the four pixels around the middle of each bit, as printed and with that bit flipped.
    team.for_each(4 * book.bits, [&](int i) {
      const Cell cell = book.cell(book.cell_of_bit[i / 4]);
      const Vec2 first = to_vec2(cell.x, cell.y) - Vec2{half_side, half_side};
      const GrayView::Tap tap = image.tap(plane.pixel_of(first + Vec2{0.5F, 0.5F}));
      const int x = (tap.x >> 8) + i % 2;
      const int y = (tap.y >> 8) + i / 2 % 2;
      // From the neighbourhood of the cell's top left vertex.
      const Vec2 at = plane.locate_near(to_vec2(x, y), first + Vec2{0.5F, 0.5F});
      const Neighbourhood around = pattern.around(cell.x, cell.y);
      constexpr int kOwn = 10;
      float expected = 0;
      float flipped = 0;
      TAGD_NO_UNROLL
      for (std::uint32_t flip = 0; flip < 2; ++flip) {
        expected = flipped;
        flipped =
            clamped(model.predict(at, first, {around.bits ^ flip << kOwn}).level, 0.0F, 255.0F);
      }
      const float change = around.unknown(kOwn) > 0 ? 0 : flipped - expected;
      team.add_to(sums_[i / 4].pull,
                  static_cast<int>(change * (static_cast<float>(image.row(y)[x]) - expected)));
      team.add_to(sums_[i / 4].stiffness, static_cast<int>(change * change));
    });
    team.for_each(book.bits, [&](int bit) {
      const float flip =
          static_cast<float>(sums_[bit].pull) / static_cast<float>(sums_[bit].stiffness);
      // Only glare takes a cell far beyond the other colour.
      flips_[bit] =
          static_cast<int>(kUnit * clamped(lesser(flip, kMaxFlip + 1 - flip), 0.0F, 1.0F));
    });
    int total = 0;
    team.for_each(book.bits, [&](int bit) {
      int rank = 0;
      for (int other = 0; other < book.bits; ++other)
        rank += static_cast<int>(flips_[other] + static_cast<int>(other < bit) > flips_[bit]);
      total += rank < count ? flips_[bit] : 0;
    });
    return static_cast<float>(team.sum(total)) / (kUnit * static_cast<float>(count));
  }

 private:
  static constexpr float kUnit = 256;
  static constexpr float kMaxFlip = 1.6F;

  struct Sums {
    int pull;
    int stiffness;
  };

  std::array<Sums, kMaxCodeBits> sums_;
  std::array<int, kMaxCodeBits> flips_;
};

}  // namespace tagd
