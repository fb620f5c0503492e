#pragma once

#include <array>

#include "detect/core/fast_math.h"
#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "detect/pattern/tag_pattern.h"

namespace tagd {

/// What is fitted to a tag's pixels.
enum PatternTerm : int {
  // The first eight move the samples in the tag's plane, as a small homography does; see
  // warp_basis.
  kShiftX = 0,
  kScaleX = 1,
  kShiftY = 3,
  kScaleY = 5,
  kWarpTerms = 8,
  kBlurXLog2 = kWarpTerms,  ///< Of the blur's deviation in pixels, across lines of constant x.
  kBlurYLog2,
  kBlurCorrelation,  ///< Between those two: a streak, or the tag's own shear.
  kWhiteLog2,        ///< Of white's level at the centre, which may be above 255.
  kBlackShare,       ///< Black's level over white's.
  kToneExponent,     ///< A level is light to this power.
  kLightSlopeX,
  kLightSlopeY,
  kSurround,  ///< The light of unknown cells, from 0 for black to 1 for white.
  kPatternTerms,
};

using PatternTerms = std::array<float, kPatternTerms>;

/// How far warp term `term` moves a point, whose coordinates are 1 at the tag's corners.
TAGD_HOST_DEVICE Vec2 warp_basis(int term, Vec2 unit) {
  if (term >= 6) return unit * (term == 6 ? unit.x : unit.y);
  const float size = term % 3 == 0 ? 1 : term % 3 == 1 ? unit.x : unit.y;
  return term < 3 ? Vec2{size, 0} : Vec2{0, size};
}

/// The sum of the basis, weighed by the terms; in cells.
TAGD_HOST_DEVICE Vec2 warp(const PatternTerms& terms, Vec2 unit) {
  const float tilt = terms[6] * unit.x + terms[7] * unit.y;
  return {terms[0] + (terms[1] + tilt) * unit.x + terms[2] * unit.y,
          terms[3] + terms[4] * unit.x + (terms[5] + tilt) * unit.y};
}

/// A step from 0 to 1 under a Gaussian blur, some deviations past it: its value within 0.002, and
/// roughly its first two derivatives.
struct BlurredStep {
  static constexpr float kReach = 3.5F;

  float passed;
  float slope;
  float bend;

  TAGD_HOST_DEVICE explicit BlurredStep(float deviations) {
    const float t = clamped(deviations * (1 / kReach), -1.0F, 1.0F);
    const float t2 = t * t;
    passed =
        0.5F + t * (1.39372F +
                    t2 * (-2.77254F +
                          t2 * (4.54030F + t2 * (-4.81751F + t2 * (2.88567F + t2 * -0.72964F)))));
    slope = 0.3989F * squared(squared(1 - t2) * (1 - t2));
    bend = -kReach * t * slope;
  }
};

/// A cell's size in pixels, which perspective changes over the tag.
struct CellSize {
  Vec2 middle;
  Vec2 by_x;
  Vec2 by_y;
};

/// The level that a pixel should have: the pattern's light, blurred, then through the tone curve.
class PatternModel {
 public:
  TAGD_HOST_DEVICE PatternModel(const PatternTerms& terms, const CellSize& cell_px,
                                int border_cells)
      : terms_(terms),
        cell_px_(cell_px),
        unit_per_cell_(2 / static_cast<float>(border_cells)),
        per_blur_{near_exp2(-terms[kBlurXLog2]), near_exp2(-terms[kBlurYLog2])} {
    const float black_light_log2 = near_log2(terms[kBlackShare]) / terms[kToneExponent];
    black_light_ = near_exp2(black_light_log2);
    black_light_by_share_ = black_light_ / (terms[kToneExponent] * terms[kBlackShare]);
    black_light_by_tone_ = -black_light_ * kLn2 * black_light_log2 / terms[kToneExponent];
  }

  struct Prediction {
    float level;
    float white_share;
    PatternTerms slopes;  ///< Of the level, by each term.
  };

  /// For the sample at `at`, whose `cells` are around `vertex`. It has no branch, so that a loop
  /// over samples vectorises.
  TAGD_HOST_DEVICE Prediction predict(Vec2 at, Vec2 vertex, Neighbourhood cells) const {
    const Vec2 unit = at * unit_per_cell_;
    const Vec2 offset = at + warp(terms_, unit) - vertex;
    const Vec2 cell_px = cell_px_.middle + cell_px_.by_x * unit.x + cell_px_.by_y * unit.y;
    const Vec2 sharpness{cell_px.x * per_blur_.x, cell_px.y * per_blur_.y};
    const Blurred pattern =
        blur(cells, Shares(offset.x, sharpness.x), Shares(offset.y, sharpness.y));

    // Mehler's series: blur that is correlated between the axes, from blur that is not.
    const float correlation = terms_[kBlurCorrelation];
    const float white_share =
        pattern.value + correlation * (pattern.by_xy + 0.5F * correlation * pattern.by_xxyy);
    const float light =
        greater(black_light_ + (1 - black_light_) * white_share, 0.5F * black_light_);
    const float light_log2 = near_log2(light);
    const float even = near_exp2(terms_[kWhiteLog2] + terms_[kToneExponent] * light_log2);
    const float level = even * (1 + terms_[kLightSlopeX] * unit.x + terms_[kLightSlopeY] * unit.y);

    const float by_light = level * terms_[kToneExponent] / light;
    const float by_share = by_light * (1 - black_light_);
    const float by_black_light = by_light * (1 - white_share);
    const Vec2 by_shift = Vec2{pattern.by_x * sharpness.x, pattern.by_y * sharpness.y} * by_share;
    const float by_tilt = dot(by_shift, unit);
    const PatternTerms slopes = {by_shift.x,
                                 by_shift.x * unit.x,
                                 by_shift.x * unit.y,
                                 by_shift.y,
                                 by_shift.y * unit.x,
                                 by_shift.y * unit.y,
                                 by_tilt * unit.x,
                                 by_tilt * unit.y,
                                 by_share * kLn2 * pattern.by_xx,
                                 by_share * kLn2 * pattern.by_yy,
                                 by_share * (pattern.by_xy + correlation * pattern.by_xxyy),
                                 level * kLn2,
                                 by_black_light * black_light_by_share_,
                                 level * kLn2 * light_log2 + by_black_light * black_light_by_tone_,
                                 even * unit.x,
                                 even * unit.y,
                                 by_share * pattern.unknown};
    return {level, white_share, slopes};
  }

 private:
  /// Along one axis: the BlurredStep at each of a neighbourhood's three grid lines.
  struct Shares {
    std::array<float, 3> passed;
    std::array<float, 3> slope;
    std::array<float, 3> bend;

    TAGD_HOST_DEVICE Shares(float offset_cells, float deviations_per_cell) {
      TAGD_UNROLL
      for (int line = 0; line < 3; ++line) {
        const BlurredStep step((offset_cells + static_cast<float>(1 - line)) * deviations_per_cell);
        passed[line] = step.passed;
        slope[line] = step.slope;
        bend[line] = step.bend;
      }
    }
  };

  /// Four values in a row, as the first and the three steps from each to the next.
  struct Steps {
    float first;
    std::array<float, 3> rises;

    TAGD_HOST_DEVICE explicit Steps(const std::array<float, 4>& v)
        : first(v[0]), rises{v[1] - v[0], v[2] - v[1], v[3] - v[2]} {}
    [[nodiscard]] TAGD_HOST_DEVICE float weighed(const std::array<float, 3>& w) const {
      return rises[0] * w[0] + rises[1] * w[1] + rises[2] * w[2];
    }
    [[nodiscard]] TAGD_HOST_DEVICE float blurred(const Shares& shares) const {
      return first + weighed(shares.passed);
    }
  };

  /// The share of white, with derivatives in deviations.
  struct Blurred {
    float value;
    float by_x;
    float by_y;
    float by_xx;
    float by_yy;
    float by_xy;
    float by_xxyy;
    float unknown;  ///< The share of unknown cells.
  };

  [[nodiscard]] TAGD_HOST_DEVICE Blurred blur(Neighbourhood cells, const Shares& across,
                                              const Shares& down) const {
    std::array<float, 4> values{};
    std::array<float, 4> slopes{};
    std::array<float, 4> bends{};
    std::array<float, 4> unknowns{};
    TAGD_UNROLL
    for (int row = 0; row < 4; ++row) {
      std::array<float, 4> lights{};
      std::array<float, 4> gaps{};
      TAGD_UNROLL
      for (int column = 0; column < 4; ++column) {
        gaps[column] = cells.unknown(4 * row + column);
        lights[column] = cells.white(4 * row + column) + gaps[column] * terms_[kSurround];
      }
      const Steps steps(lights);
      values[row] = steps.blurred(across);
      slopes[row] = steps.weighed(across.slope);
      bends[row] = steps.weighed(across.bend);
      unknowns[row] = Steps(gaps).blurred(across);
    }
    const Steps value(values);
    const Steps slope(slopes);
    const Steps bend(bends);
    return {.value = value.blurred(down),
            .by_x = slope.blurred(down),
            .by_y = value.weighed(down.slope),
            .by_xx = bend.blurred(down),
            .by_yy = value.weighed(down.bend),
            .by_xy = slope.weighed(down.slope),
            .by_xxyy = bend.weighed(down.bend),
            .unknown = Steps(unknowns).blurred(down)};
  }

  PatternTerms terms_;
  CellSize cell_px_;
  float unit_per_cell_;
  Vec2 per_blur_;
  float black_light_;
  float black_light_by_share_;
  float black_light_by_tone_;
};

}  // namespace tagd
