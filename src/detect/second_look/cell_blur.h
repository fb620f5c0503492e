#pragma once

#include <array>

#include "detect/core/codebook.h"
#include "detect/core/geometry.h"
#include "detect/pattern/pattern_model.h"

namespace tagd::second_look {

/// A value for each cell of a tag, and of the two rings around it that a blur brings in.
struct CellField {
  static constexpr int kReach = 2;
  static constexpr int kStride = kMaxTagCells + 2 * kReach;
  /// Two more rows lie above and below, so that a filter may run over all of those cells.
  static constexpr int kFirst = kReach * kStride;
  static constexpr int kSize = (kStride + 2 * kReach) * kStride;

  std::array<float, kSize> values;

  TAGD_HOST_DEVICE static int count(int side) { return (side + 2 * kReach) * kStride; }
  TAGD_HOST_DEVICE static int index(Cell at) {
    return kFirst + (at.y + kReach) * kStride + at.x + kReach;
  }

  TAGD_HOST_DEVICE float& operator[](int i) { return values[i]; }
  TAGD_HOST_DEVICE const float& operator[](int i) const { return values[i]; }
};

/// A tag is sampled at the middle of each cell, and half a cell further along x, y and both. So
/// that a blur runs along memory, they are ordered by that half in y, y, that half in x, and x.
struct CellSamples {
  static constexpr int kCapacity = 4 * kMaxTagCells * kMaxTagCells;
  using Values = std::array<float, kCapacity>;

  int side;

  [[nodiscard]] TAGD_HOST_DEVICE int row_length() const { return 2 * side; }
  [[nodiscard]] TAGD_HOST_DEVICE int half_count() const { return side * row_length(); }
  /// Without the last row, which lies on the tag's outer edge.
  [[nodiscard]] TAGD_HOST_DEVICE int count() const { return 2 * half_count() - row_length(); }
  [[nodiscard]] TAGD_HOST_DEVICE int at_middle(Cell at) const { return at.y * row_length() + at.x; }

  /// In cells from the middle of the first.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 place(int sample) const {
    const auto along = [this](int at) {
      return at < side ? static_cast<float>(at) : static_cast<float>(at - side) + 0.5F;
    };
    const int row = static_cast<int>((static_cast<float>(sample) + 0.5F) *
                                     (1 / static_cast<float>(row_length())));
    return {along(sample - row * row_length()), along(row)};
  }
};

/// A Gaussian blur from a CellField to CellSamples, and its transpose.
class CellBlur {
 public:
  // By sample, after `apply`. Slopes are by cells.
  CellSamples::Values light;
  CellSamples::Values by_shift_x;
  CellSamples::Values by_shift_y;
  CellSamples::Values by_blur_x;
  CellSamples::Values by_blur_y;
  CellSamples::Values by_correlation;

  /// `blur` is the deviation in cells.
  template <typename Team>
  TAGD_HOST_DEVICE void set(const Team& team, Vec2 blur, float correlation) {
    team.for_each(2 * 2 * kTaps, [&](int i) {
      const int axis = i / (2 * kTaps);
      const int half = i / kTaps % 2;
      const int tap = i % kTaps;
      const float per_blur = 1 / (axis == 0 ? blur.x : blur.y);
      const float from_middle = 0.5F * static_cast<float>(half) - static_cast<float>(tap - kReach);
      // The outermost taps stand for all beyond them.
      const BlurredStep enter(tap == 0 ? BlurredStep::kReach : (from_middle + 0.5F) * per_blur);
      const BlurredStep leave(tap == kTaps - 1 ? -BlurredStep::kReach
                                               : (from_middle - 0.5F) * per_blur);
      shares_[axis][half][tap] = {enter.passed - leave.passed,
                                  (enter.slope - leave.slope) * per_blur,
                                  (enter.bend - leave.bend) * per_blur};
      if (i > 0) return;
      blur_product_ = blur.x * blur.y;
      correlation_ = correlation;
    });
    team.for_grid(2, kReach + 1, [&](int axis, int apart) {
      float sum = 0;
      for (const Taps& taps : shares_[axis]) {
        TAGD_UNROLL
        for (int tap = 0; tap < kTaps; ++tap) {
          const float other = taps[greater(tap - apart, 0)].light;
          sum += tap < apart ? 0 : 0.5F * taps[tap].light * other;
        }
      }
      overlaps_[axis][apart] = sum;
    });
  }

  template <typename Team>
  TAGD_HOST_DEVICE void apply(const Team& team, const CellField& cells, CellSamples samples) {
    // Whole rows of the field are blurred along x first, and then closed up.
    team.for_grid(2, CellField::count(samples.side), [&](int half, int i) {
      Share sum{};
      TAGD_UNROLL
      for (int tap = 0; tap < kTaps; ++tap) {
        const Share& share = shares_[0][half][tap];
        const float cell = cells[CellField::kFirst + i + tap];
        sum = {sum.light + share.light * cell, sum.by_shift + share.by_shift * cell,
               sum.by_blur + share.by_blur * cell};
      }
      wide_[0][half][i] = sum.light;
      wide_[1][half][i] = sum.by_shift;
      wide_[2][half][i] = sum.by_blur;
    });
    team.for_grid(2 * (samples.side + 2 * kReach), samples.side, [&](int line, int x) {
      TAGD_UNROLL
      for (int kind = 0; kind < 3; ++kind)
        rows_[kind][line * samples.side + x] =
            wide_[kind][line % 2][line / 2 * CellField::kStride + x];
    });
    team.for_grid(2, samples.half_count(), [&](int half, int i) {
      Share plain{};
      Vec2 shifted{};
      float spread = 0;
      TAGD_UNROLL
      for (int tap = 0; tap < kTaps; ++tap) {
        const Share& share = shares_[1][half][tap];
        const int at = i + tap * samples.row_length();
        plain = {plain.light + share.light * rows_[0][at],
                 plain.by_shift + share.by_shift * rows_[0][at],
                 plain.by_blur + share.by_blur * rows_[0][at]};
        shifted = shifted + Vec2{share.light, share.by_shift} * rows_[1][at];
        spread += share.light * rows_[2][at];
      }
      const int sample = half * samples.half_count() + i;
      by_correlation[sample] = blur_product_ * shifted.y;
      light[sample] = plain.light + correlation_ * by_correlation[sample];
      by_shift_x[sample] = shifted.x;
      by_shift_y[sample] = plain.by_shift;
      by_blur_x[sample] = spread;
      by_blur_y[sample] = plain.by_blur;
    });
  }

  /// The transpose: gives each cell its share of value_of(sample), in the mean over the four
  /// halves.
  template <typename Team, typename Value>
  TAGD_HOST_DEVICE void gather(const Team& team, CellSamples samples, Value value_of,
                               CellField& cells) {
    const int length = samples.row_length();
    const int margin = 2 * kReach * length;
    const int half_count = samples.half_count();
    team.for_grid(2, margin, [&](int half, int i) {
      rows_[half][i] = rows_[half][margin + half_count + i] = 0;
    });
    team.for_grid(2, half_count, [&](int half, int i) {
      rows_[half][margin + i] = value_of(half * half_count + i);
    });
    team.for_each_alike(half_count + margin, [&](int i) {
      rows_[2][i] =
          both_halves(1, [&](int half, int tap) { return rows_[half][i + margin - tap * length]; });
    });
    const int count = CellField::count(samples.side);
    team.for_grid(2, count + 2 * kReach, [&](int half, int i) { wide_[0][half][i] = 0; });
    team.for_grid(2 * (samples.side + 2 * kReach), samples.side, [&](int line, int x) {
      wide_[0][line % 2][line / 2 * CellField::kStride + 2 * kReach + x] =
          rows_[2][line * samples.side + x];
    });
    team.for_each_alike(count, [&](int i) {
      cells[CellField::kFirst + i] =
          both_halves(0, [&](int half, int tap) { return wide_[0][half][i + 2 * kReach - tap]; });
    });
  }

  /// What `apply` and then `gather` would make of a field at one cell, along one axis.
  [[nodiscard]] TAGD_HOST_DEVICE float overlap(int axis, const CellField& field, int cell) const {
    const int step = axis == 0 ? 1 : CellField::kStride;
    return overlaps_[axis][0] * field[cell] +
           overlaps_[axis][1] * (field[cell - step] + field[cell + step]) +
           overlaps_[axis][2] * (field[cell - 2 * step] + field[cell + 2 * step]);
  }

  /// The share of a cell that comes back to it.
  [[nodiscard]] TAGD_HOST_DEVICE float own_overlap() const {
    return overlaps_[0][0] * overlaps_[1][0];
  }

 private:
  static constexpr int kReach = CellField::kReach;
  static constexpr int kTaps = 2 * kReach + 1;

  /// What a cell gives to a sample, with the slopes of that by the sample's place and by the blur.
  struct Share {
    float light;
    float by_shift;
    float by_blur;
  };
  using Taps = std::array<Share, kTaps>;

  template <typename Value>
  [[nodiscard]] TAGD_HOST_DEVICE float both_halves(int axis, Value value_at) const {
    float sum = 0;
    TAGD_UNROLL
    for (int i = 0; i < 2 * kTaps; ++i)
      sum += shares_[axis][i / kTaps][i % kTaps].light * value_at(i / kTaps, i % kTaps);
    return 0.5F * sum;
  }

  std::array<std::array<Taps, 2>, 2> shares_;  ///< By axis, and then by half.
  /// Of two cells' blurs, by axis and distance.
  std::array<std::array<float, kReach + 1>, 2> overlaps_;
  float blur_product_;
  float correlation_;
  // Between the two axes' passes, with the field's rows and with the samples'.
  std::array<std::array<std::array<float, squared(CellField::kStride) + 2 * kReach>, 2>, 3> wide_;
  std::array<std::array<float, 2 * kMaxTagCells*(kMaxTagCells + 4 * kReach)>, 3> rows_;
};

}  // namespace tagd::second_look
