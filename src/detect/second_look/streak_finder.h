#pragma once

#include <array>
#include <climits>
#include <cmath>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/second_look/crop.h"

namespace tagd::second_look {

/// Measures how far the picture moved during the exposure. Along a streak, the slope of the
/// picture is the sharp picture less a copy of itself, one streak further on.
class StreakFinder {
 public:
  /// The streak is in pixels of the image that the crop was taken from.
  template <typename Team>
  TAGD_HOST_DEVICE bool find(const Team& team, const Crop& crop, Scratch& scratch,
                             Vec2& streak_px) {
    Vec2 along{};
    if (!find_smoothest_direction(team, crop, along)) return false;
    take_detail(team, crop, along, scratch);

    const bool is_steep = std::abs(along.y) > std::abs(along.x);
    const Vec2 forward = along * (1 / (is_steep ? along.y : along.x));
    const auto lag_of = [&](int trial) {
      const int steps = trial / kAcross;
      const Vec2 on_line = forward * static_cast<float>(steps);
      const int aside = trial % kAcross - kAcross / 2;
      return to_vec2(rounded(on_line.x) + (is_steep ? aside : 0),
                     rounded(on_line.y) + (is_steep ? 0 : aside));
    };
    const auto may_be_streak = [&](Vec2 lag) {
      return length(lag) >= kMinLagPx && std::abs(cross(lag, along)) <= 0.6F + kCone * length(lag);
    };
    constexpr int kNoLag = kAcross / 2;
    correlate(team, crop, scratch, kTrials, lag_of,
              [&](int trial) { return trial == kNoLag || may_be_streak(lag_of(trial)); });
    const float per_energy = 1 / (static_cast<float>(products_[kNoLag]) + 1);
    int best = 0;
    team.for_each(kTrials, [&](int trial) {
      // At a longer lag, less of the crop overlaps.
      const float dip = -static_cast<float>(products_[trial]) * per_energy *
                        (1 + kGainPerPx * length(lag_of(trial)));
      best = greater(best, static_cast<int>(4096 * dip) * 128 + trial);
    });
    best = team.most(best) % 128;
    const auto own = static_cast<float>(-products_[best]);
    const Vec2 lag = lag_of(best);
    if (own * per_energy < kMinDip) return false;

    const auto beside = [&](int i) {
      return lag + (i < 2 ? to_vec2(2 * i - 1, 0) : to_vec2(0, 2 * i - 5));
    };
    correlate(team, crop, scratch, 4, beside, [](int) { return true; });
    const auto offset = [&](int before) {
      return peak_offset(static_cast<float>(-products_[before]), own,
                         static_cast<float>(-products_[before + 1]));
    };
    streak_px = (lag + Vec2{offset(0), offset(2)}) * crop.step_px();
    return true;
  }

 private:
  static constexpr int kDown = Crop::kStride;
  static constexpr int kRimPx = 2;
  // Lags are tried in a band along the smoothest direction.
  static constexpr int kLags = 19;
  static constexpr int kAcross = 5;
  static constexpr int kTrials = kLags * kAcross;
  static constexpr int kPad = (kLags + kAcross) * kDown;

  static constexpr float kMinLagPx = 3;
  static constexpr float kCone = 0.15F;
  static constexpr float kGainPerPx = 0.05F;
  static constexpr float kMinDip = 0.15F;
  static constexpr float kMaxRoughnessRatio = 0.2F;  ///< Along the streak, over across it.

  /// Calls body(pixel, is_inner) for the pixels of the rows within the rim.
  template <typename Team, typename Body>
  TAGD_HOST_DEVICE static void for_inner_rows(const Team& team, const Crop& crop, Body body) {
    const auto inner_width = static_cast<std::uint16_t>(crop.width - 2 * kRimPx);
    team.for_each_alike((crop.height - 2 * kRimPx) * kDown - 2 * kRimPx, [&](int i) {
      body(i + kRimPx * (kDown + 1), static_cast<std::uint16_t>(i % kDown) < inner_width);
    });
  }

  /// The direction with the least second derivative, if it stands out.
  template <typename Team>
  TAGD_HOST_DEVICE static bool find_smoothest_direction(const Team& team, const Crop& crop,
                                                        Vec2& along) {
    std::array<int, 6> sums{};
    for_inner_rows(team, crop, [&](int pixel, bool is_inner) {
      const std::uint8_t* own = &crop.levels[pixel];
      const auto inner = [=](int value) { return static_cast<std::int16_t>(is_inner ? value : 0); };
      const std::int16_t xx = inner(own[2] + own[-2] - 2 * own[0]);
      const std::int16_t yy = inner(own[2 * kDown] + own[-2 * kDown] - 2 * own[0]);
      const std::int16_t xy =
          inner(own[kDown + 1] + own[-kDown - 1] - own[kDown - 1] - own[-kDown + 1]);
      sums[0] += xx * xx;
      sums[1] += xx * xy;
      sums[2] += xx * yy;
      sums[3] += xy * xy;
      sums[4] += xy * yy;
      sums[5] += yy * yy;
    });
    sums = team.sums(sums);
    const auto total = [&](int i) { return static_cast<float>(sums[i]); };
    // Points around half a diamond, which are spread evenly enough.
    constexpr int kDirections = 64;
    const auto direction = [](int i) {
      const Vec2 on_diamond =
          to_vec2(i - kDirections / 2, kDirections / 2 - std::abs(i - kDirections / 2));
      return on_diamond * (1 / length(on_diamond));
    };
    int least = INT_MAX;
    int most = 0;
    const float scale = (1 << 20) / (total(0) + total(3) + total(5) + 1);
    team.for_each_alike(kDirections, [&](int i) {
      const Vec2 unit = direction(i);
      const float a = unit.x * unit.x;
      const float b = 2 * unit.x * unit.y;
      const float c = unit.y * unit.y;
      const float roughness = a * (a * total(0) + 2 * (b * total(1) + c * total(2))) +
                              b * (b * total(3) + 2 * c * total(4)) + c * c * total(5);
      const int key = static_cast<int>(greater(scale * roughness, 0.0F)) * kDirections + i;
      least = lesser(least, key);
      most = greater(most, key);
    });
    least = team.least(least);
    along = direction(least % kDirections);
    return static_cast<float>(least) < kMaxRoughnessRatio * static_cast<float>(team.most(most));
  }

  /// The Laplacian of the slope along the streak, which is nearly white noise in a sharp picture.
  template <typename Team>
  TAGD_HOST_DEVICE static void take_detail(const Team& team, const Crop& crop, Vec2 along,
                                           Scratch& detail) {
    constexpr int kLimit = 700;  // So that a sum of products fits an int.
    static_assert(kDown * kDown + 2 * kPad <= std::tuple_size_v<Scratch>);
    const auto along_x = static_cast<std::int16_t>(rounded(16 * along.x));
    const auto along_y = static_cast<std::int16_t>(rounded(16 * along.y));
    team.for_each_alike(crop.height * kDown + 2 * kPad, [&](int i) { detail[i] = 0; });
    for_inner_rows(team, crop, [&](int pixel, bool is_inner) {
      const auto peak = [&](int step) {
        const std::uint8_t* own = &crop.levels[pixel + step];
        return static_cast<std::int16_t>(4 * own[0] - own[-1] - own[1] - own[-kDown] - own[kDown]);
      };
      const int slope = along_x * static_cast<std::int16_t>(peak(1) - peak(-1)) +
                        along_y * static_cast<std::int16_t>(peak(kDown) - peak(-kDown));
      detail[kPad + pixel] =
          static_cast<std::int16_t>(is_inner ? clamped(slope >> 2, -kLimit, kLimit) : 0);
    });
  }

  /// Sets products_[i] to the detail's correlation with itself at lag_of(i), or to 0 if not wanted.
  template <typename Team, typename Lag, typename Wanted>
  TAGD_HOST_DEVICE void correlate(const Team& team, const Crop& crop, const Scratch& detail,
                                  int count, Lag lag_of, Wanted is_wanted) {
    team.for_each(count, [&](int i) {
      const Vec2 lag = lag_of(i);
      shifts_[i] = static_cast<int>(lag.y) * kDown + static_cast<int>(lag.x);
      products_[i] = 0;
    });
    team.split(team.select(count, count, wanted_.data(), is_wanted), [&](const auto& part, int i) {
      const std::int16_t* own = &detail[kPad];
      const std::int16_t* other = own + shifts_[wanted_[i]];
      int sum = 0;
      constexpr int kBandRows = 4;
      part.for_grid(divide_up(crop.height, kBandRows), kDown, [&](int band, int x) {
        TAGD_UNROLL
        for (int y = 0; y < kBandRows; ++y) {
          const int at = (band * kBandRows + y) * kDown + x;
          sum += own[at] * other[at];
        }
      });
      sum = part.sum(sum);
      part.for_each(1, [&](int) { products_[wanted_[i]] = sum; });
    });
  }

  std::array<std::uint16_t, kTrials> wanted_;
  std::array<int, kTrials> shifts_;
  std::array<int, kTrials> products_;
};

}  // namespace tagd::second_look
