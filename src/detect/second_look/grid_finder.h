#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "detect/core/geometry.h"
#include "detect/second_look/crop.h"
#include "detect/second_look/edge_directions.h"

namespace tagd::second_look {

/// Finds a tag's grid from the straight pieces of its edges, inner and outer alike. They run in two
/// directions, and in each they are whole cells apart. No corner or side has to be in sight.
class GridFinder {
 public:
  /// The grid is in pixels of the image that the crop was taken from.
  template <typename Team>
  TAGD_HOST_DEVICE bool find(const Team& team, const Crop& crop, Scratch& scratch, Grid& grid) {
    if (!edges_.find(team, crop, scratch)) return false;
    const Vec2 middle = to_vec2(crop.width - 1, crop.height - 1) * 0.5F;
    const Axis across(edges_.normal(0), middle);
    const Axis down(edges_.normal(1), middle);
    team.for_each(2 * kBins, [&](int bin) { profiles_[bin] = 0; });
    edges_.for_each_edge(team, [&](int axis, Vec2 pixel, int weight) {
      const float bin =
          dot(pixel - middle, axis == 0 ? across.bins_per_px : down.bins_per_px) + 0.5F * kBins;
      team.add_to(profiles_[axis * kBins + clamped(static_cast<int>(bin), 0, kBins - 1)], weight);
    });
    team.for_each(2 * kTrials, [&](int i) {
      const float cycles = cycles_of(static_cast<float>(i % kTrials));
      const bool is_resolved = cycles * kMinPeriodPx < (i < kTrials ? across : down).span_px;
      waves_[i] = is_resolved ? wave(i / kTrials, cycles) : Vec2{};
      strengths_[i] = length(waves_[i]);
    });
    const Comb x = best_comb(0, across.span_px);
    const Comb y = best_comb(1, down.span_px);
    if (lesser(x.coherence, y.coherence) < kMinCoherence ||
        x.coherence + y.coherence < kMinCoherenceSum ||
        greater(x.period, y.period) > kMaxAspect * lesser(x.period, y.period))
      return false;

    const float per_sine = 1 / cross(across.normal, down.normal);
    const Vec2 unit_x = Vec2{down.normal.y, -down.normal.x} * per_sine;
    const Vec2 unit_y = Vec2{-across.normal.y, across.normal.x} * per_sine;
    grid = {crop.to_image(middle + unit_x * x.offset + unit_y * y.offset),
            unit_x * (x.period * crop.step_px()),
            unit_y * ((per_sine > 0 ? y.period : -y.period) * crop.step_px())};
    return true;
  }

 private:
  static constexpr int kBins = 64;
  // The counts of lines across a crop that are tried.
  static constexpr float kFewestCycles = 3;
  static constexpr float kTrialsPerCycle = 3;
  static constexpr int kTrials = 40;
  static constexpr float kMinPeriodPx = 2.2F;
  static constexpr float kMinCoherence = 0.2F;
  static constexpr float kMinCoherenceSum = 0.5F;
  static constexpr float kMaxAspect = 3;

  struct Axis {
    Vec2 normal;
    float span_px;  ///< Of the crop, along the normal.
    Vec2 bins_per_px;

    TAGD_HOST_DEVICE Axis(Vec2 unit, Vec2 half_size)
        : normal(unit),
          span_px(2 * (std::abs(unit.x) * half_size.x + std::abs(unit.y) * half_size.y)),
          bins_per_px(unit * (kBins / span_px)) {}
  };

  /// Parallel lines, in pixels of the crop.
  struct Comb {
    float period;
    float offset;     ///< Of a line from the crop's middle.
    float coherence;  ///< 1 if every edge is on a line.
  };

  TAGD_HOST_DEVICE static float cycles_of(float trial) {
    return kFewestCycles + trial / kTrialsPerCycle;
  }

  /// The profile's Fourier term, over its sum. Parabolas stand in for the sine.
  [[nodiscard]] TAGD_HOST_DEVICE Vec2 wave(int axis, float cycles) const {
    constexpr int kHalfTurn = 1 << 15;
    constexpr int kPeak = 256;
    const auto sine = [](int phase) {
      const int signed_phase = static_cast<std::int16_t>(phase);
      return signed_phase * (kHalfTurn - std::abs(signed_phase)) >> 20;
    };
    const int half_step = static_cast<int>(cycles * kHalfTurn / kBins);
    int x = 0;
    int y = 0;
    int total = 1;
    for (int bin = 0; bin < kBins; ++bin) {
      const int weight = profiles_[axis * kBins + bin];
      const int phase = half_step * (2 * bin + 1 - kBins);
      x += weight * sine(phase + kHalfTurn / 2);
      y += weight * sine(phase);
      total += weight;
    }
    return to_vec2(x, y) * (1 / static_cast<float>(kPeak * total));
  }

  [[nodiscard]] TAGD_HOST_DEVICE Comb best_comb(int axis, float span_px) const {
    const int first = axis * kTrials;
    const float* strengths = &strengths_[first];
    int best = 0;
    float strongest = 0;
    for (int trial = 1; trial < kTrials - 1; ++trial) {
      const float own = strengths[trial];
      const bool is_best =
          all_of(own > strongest, own >= greater(strengths[trial - 1], strengths[trial + 1]));
      best = is_best ? trial : best;
      strongest = is_best ? own : strongest;
    }
    if (best == 0) return {};
    const float shift = peak_offset(strengths[best - 1], strengths[best], strengths[best + 1]);
    const float period = span_px / cycles_of(static_cast<float>(best) + shift);
    return {period, period * near_turns(waves_[first + best]), strengths[best]};
  }

  EdgeDirections edges_;
  /// The edges of each direction, by their distance from the middle.
  std::array<int, 2 * kBins> profiles_;
  std::array<Vec2, 2 * kTrials> waves_;
  std::array<float, 2 * kTrials> strengths_;
};

}  // namespace tagd::second_look
