#pragma once

#include <cstdint>

#include "detect/core/fast_math.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/second_look/crop.h"

namespace tagd::second_look {

/// A square of the frame in linear light, with a streak taken out. The streak ran along its rows.
///
/// The sharp picture is a sum of the slopes at whole streaks' distance. Those from either side are
/// averaged, and fade out after kEchoes.
class Restored {
 public:
  Crop crop;

  [[nodiscard]] TAGD_HOST_DEVICE float streak_px() const {
    return crop.step_px() * static_cast<float>(steps_);
  }

  /// The square's side is about `side_px`, and levels to the power of `exponent` are light.
  template <typename Team>
  TAGD_HOST_DEVICE void restore(const Team& team, const GrayView& image, Vec2 middle, float side_px,
                                Vec2 streak_px, float exponent, Scratch& lights) {
    const int steps = static_cast<int>(
        clamped(length(streak_px) * kSide / side_px + 0.3F, 2.0F, 1.0F * kMaxSteps));
    const Vec2 step = streak_px * (1 / static_cast<float>(steps));
    const Vec2 down{-step.y, step.x};
    const Grid to_image{middle - (step + down) * (0.5F * (kSide - 1)), step, down};
    const int beyond = (2 * kEchoes - 1) * steps + 1;
    sample(team, image, to_image({-0.5F * static_cast<float>(beyond), 0}), step, kSide + beyond,
           lights);
    constexpr float kUnitsLog2 = 12;
    team.for_grid(kSide, kSide + beyond, [&](int y, int x) {
      std::int16_t& light = lights[y * kWide + x];
      light = static_cast<std::int16_t>(near_exp2(
          kUnitsLog2 + exponent * (near_log2(static_cast<float>(light + 1)) - kUnitsLog2)));
    });
    int brightest = 1;
    team.for_grid(kSide, kSide, [&](int y, int x) {
      brightest = greater<int>(brightest, lights[y * kWide + x + beyond / 2]);
    });
    // With room for what overshoots black and white.
    constexpr float kBlackLevel = 24;
    constexpr float kRangeLevels = 160;
    const float gain = kRangeLevels / static_cast<float>(2 * kEchoes * team.most(brightest));
    team.for_grid(kSide, kSide, [=, this, &lights](int y, int x) {
      int sum = 0;
      TAGD_UNROLL
      for (int echo = 0; echo < kEchoes; ++echo) {
        const std::int16_t* left = &lights[y * kWide + x + (kEchoes - 1 - echo) * steps];
        const std::int16_t* right = &lights[y * kWide + x + (kEchoes + echo) * steps];
        sum += (kEchoes - echo) * steps * (left[1] - left[0] + right[0] - right[1]) + left[0] +
               right[1];
      }
      crop.levels[y * kSide + x] = static_cast<std::uint8_t>(
          clamped(kBlackLevel + gain * static_cast<float>(sum), 0.0F, 255.0F));
    });
    team.for_each(1, [&](int) {
      crop.width = crop.height = kSide;
      crop.to_image = to_image;
      steps_ = steps;
    });
  }

  /// A streak wipes out some frequencies, which leaves echoes in the crop. With a guess at the
  /// sharp picture, this copies the crop with most of them taken out.
  template <typename Team>
  TAGD_HOST_DEVICE void cancel_echoes(const Team& team, const Crop::Levels& sharp,
                                      Crop& clean) const {
    const int steps = steps_;
    const int reach = kEchoes * steps;
    team.for_each(kSide, [&](int y) {
      const auto guess = [&](int x) { return int{sharp[y * kSide + clamped(x, 0, kSide - 1)]}; };
      int window = 0;
      for (int x = -reach; x <= reach; ++x) window += guess(x);
      for (int x = 0; x < kSide; ++x) {
        int sum = guess(x) - window;
        for (int echo = 1; echo <= kEchoes; ++echo)
          sum += steps * (guess(x + echo * steps) + guess(x - echo * steps));
        clean.levels[y * kSide + x] = static_cast<std::uint8_t>(
            clamped(crop.levels[y * kSide + x] + sum / (2 * reach), 0, UINT8_MAX));
        window += guess(x + reach + 1) - guess(x - reach);
      }
      if (y > 0) return;
      clean.width = clean.height = kSide;
      clean.to_image = crop.to_image;
    });
  }

 private:
  static constexpr int kSide = Crop::kStride;
  static constexpr int kEchoes = 4;
  static constexpr int kMaxSteps = 12;
  static constexpr int kWide = kSide + 2 * kEchoes * kMaxSteps;
  static_assert(kSide * kWide <= std::tuple_size_v<Scratch>);

  /// In 16ths of a level.
  template <typename Team>
  TAGD_HOST_DEVICE static void sample(const Team& team, GrayView image, Vec2 first_px, Vec2 step_px,
                                      int columns, Scratch& levels) {
    // In integers, sixteen times finer than a tap.
    const auto fixed = [](Vec2 at) {
      return GrayView::Tap{rounded(4096 * at.x), rounded(4096 * at.y)};
    };
    const auto inside = [](int at, int size) { return clamped(at >> 4, 0, 256 * (size - 1) - 1); };
    const GrayView::Tap first = fixed(first_px);
    const GrayView::Tap step = fixed(step_px);
    team.for_grid(kSide, columns, [=, &levels](int y, int x) {
      levels[y * kWide + x] = static_cast<std::int16_t>(
          image.sample_x16({inside(first.x + x * step.x - y * step.y, image.width),
                            inside(first.y + x * step.y + y * step.x, image.height)}));
    });
  }

  int steps_;  ///< The streak's length in pixels of the crop.
};

}  // namespace tagd::second_look
