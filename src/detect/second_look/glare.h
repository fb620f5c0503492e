#pragma once

#include <array>
#include <climits>

#include "detect/core/codebook.h"
#include "detect/core/fast_math.h"
#include "detect/second_look/cell_fit.h"
#include "detect/second_look/tone.h"

namespace tagd::second_look {

/// Takes a lamp's reflection out of a tag's cells. It adds a Gaussian to the light of black and
/// white alike, until the sensor clips.
class GlareRemover {
 public:
  /// The lamp is sought around the cell `near`. Leaves `lights` as they are, and returns false,
  /// unless a lamp explains most of what is odd about them.
  template <typename Team>
  TAGD_HOST_DEVICE bool remove(const Team& team, const CodebookView& book, const CellFitter& fitter,
                               Vec2 near, CellLights& lights) {
    const int cells = book.cell_count();
    team.for_each(cells, [&](int cell) {
      const Cell at = book.cell(cell);
      seen_[cell] = fitter.level_at(at, book);
      may_be_black_[cell] = static_cast<int>(!book.is_known(at) || !book.is_white_border(at));
      may_be_white_[cell] = static_cast<int>(!book.is_known(at) || book.is_white_border(at));
      xs_[cell] = static_cast<float>(at.x);
      ys_[cell] = static_cast<float>(at.y);
    });
    team.for_each(book.bits, [&](int bit) { may_be_white_[book.cell_of_bit[bit]] = 1; });
    const float black_level = dimmer_half(team, cells, may_be_white_);
    const float white_level = dimmer_half(team, cells, may_be_black_);
    if (white_level <= black_level + 1) return false;
    const float exponent = tone_exponent(black_level, white_level);
    const auto light_of = [&](float level) {
      return near_exp2(exponent * near_log2(level / UINT8_MAX + 1e-3F));
    };
    const float black = light_of(black_level);
    const float per_contrast = 1 / (light_of(white_level) - black);
    const float clip = (1 - black) * per_contrast;
    team.for_each_alike(
        cells, [&](int cell) { seen_[cell] = (light_of(seen_[cell]) - black) * per_contrast; });

    constexpr int kTrialBits = 10;
    int best = INT_MAX;
    team.for_each(kTrials, [&](int trial) {
      best = lesser(best, misfit(Lamp::tried(trial, near), cells, clip) << kTrialBits | trial);
    });
    best = team.least(best);
    const int without_lamp = misfit({near, -1, 0}, cells, clip);
    if (static_cast<float>(best >> kTrialBits) > kMaxMisfitLeft * static_cast<float>(without_lamp))
      return false;
    const Lamp lamp = Lamp::tried(best % (1 << kTrialBits), near);
    team.for_each(cells, [&](int cell) {
      const float glare = lamp.at({xs_[cell], ys_[cell]});
      const float room = lesser(clip - glare, 1.0F);
      lights[cell] = room > kMinRoom ? (seen_[cell] - glare) / room : 0.5F;
    });
    return true;
  }

 private:
  static constexpr int kPlaces = 7;  ///< Along each axis, half a cell apart.
  static constexpr int kWidths = 5;
  static constexpr int kPeaks = 4;
  static constexpr int kTrials = kPlaces * kPlaces * kWidths * kPeaks;
  static constexpr float kMaxMisfitLeft = 0.4F;
  static constexpr float kMinRoom = 0.25F;  ///< Below the clip, for a cell to be read at all.

  /// In cells, and in the light of white.
  struct Lamp {
    Vec2 middle;
    float falloff;  ///< In octaves, for each square cell of distance.
    float peak;

    /// Deviations from 0.65 to 1.7, and peaks from 0.8 to 2.5.
    TAGD_HOST_DEVICE static Lamp tried(int trial, Vec2 near) {
      const Vec2 place =
          to_vec2(trial % kPlaces - kPlaces / 2, trial / kPlaces % kPlaces - kPlaces / 2);
      const Vec2 shape =
          to_vec2(trial / squared(kPlaces) % kWidths, trial / squared(kPlaces) / kWidths);
      return {near + place * 0.5F, -0.5F / kLn2 / squared(0.65F * near_exp2(0.35F * shape.x)),
              0.8F * near_exp2(0.55F * shape.y)};
    }

    [[nodiscard]] TAGD_HOST_DEVICE float at(Vec2 cell) const {
      return peak * near_exp2(greater(falloff * dot(cell - middle, cell - middle), -20.0F));
    }
  };
  using Flags = std::array<int, kMaxTagCells * kMaxTagCells>;

  /// Each cell is taken for the colour that suits it best.
  [[nodiscard]] TAGD_HOST_DEVICE int misfit(const Lamp& lamp, int cells, float clip) const {
    constexpr float kMost = 0.25F;
    int sum = 0;
    for (int cell = 0; cell < cells; ++cell) {
      const float glare = lamp.at({xs_[cell], ys_[cell]});
      const float as_black = lesser(squared(seen_[cell] - lesser(glare, clip)), kMost);
      const float as_white = lesser(squared(seen_[cell] - lesser(glare + 1, clip)), kMost);
      sum += static_cast<int>(1024 * lesser(may_be_black_[cell] != 0 ? as_black : kMost,
                                            may_be_white_[cell] != 0 ? as_white : kMost));
    }
    return sum;
  }

  /// The mean level of the dimmer cells without that flag, which glare has not reached.
  template <typename Team>
  [[nodiscard]] TAGD_HOST_DEVICE float dimmer_half(const Team& team, int cells,
                                                   const Flags& left_out) const {
    int limit_x16 = INT_MAX;
    for (int pass = 0; pass < 2; ++pass) {
      int sum = 0;
      int count = 0;
      team.for_each(cells, [&](int cell) {
        const int level_x16 = static_cast<int>(16 * seen_[cell]);
        if (left_out[cell] != 0 || level_x16 > limit_x16) return;
        sum += level_x16;
        ++count;
      });
      sum = team.sum(sum);
      limit_x16 = sum / greater(team.sum(count), 1);
    }
    return static_cast<float>(limit_x16) / 16;
  }

  CellLights seen_;
  CellLights xs_;
  CellLights ys_;
  Flags may_be_black_;
  Flags may_be_white_;
};

}  // namespace tagd::second_look
