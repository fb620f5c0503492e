#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>

#include "detect/core/cluster.h"
#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/view.h"

namespace tagd::second_look {

/// What 8 x 8 pixels tell of a box.
struct Texture {
  std::uint8_t low = UINT8_MAX;
  std::uint8_t high = 0;
  int change = 0;  ///< The sum of the steps between neighbours, across or down, whichever is less.

  /// The box must lie in the image.
  TAGD_HOST_DEVICE Texture(const GrayView& image, int left, int top, int width, int height) {
    constexpr int kSide = 8;
    std::array<std::uint8_t, kSide * kSide> levels;
    TAGD_UNROLL
    for (int y = 0; y < kSide; ++y) {
      const std::uint8_t* row = image.row(top + ((2 * y + 1) * height >> 4)) + left;
      TAGD_UNROLL
      for (int x = 0; x < kSide; ++x) levels[y * kSide + x] = row[(2 * x + 1) * width >> 4];
    }
    int across = 0;
    int down = 0;
    for (int i = 0; i < kSide * kSide; ++i) {
      low = lesser(low, levels[i]);
      high = greater(high, levels[i]);
    }
    for (int i = kSide; i < kSide * kSide; ++i) down += std::abs(levels[i] - levels[i - kSide]);
    for (int i = 1; i < kSide * kSide; ++i) across += std::abs(levels[i] - levels[i - 1]);
    for (int i = kSide; i < kSide * kSide; i += kSide)
      across -= std::abs(levels[i] - levels[i - 1]);
    change = lesser(across, down);
  }
};

/// The bounds of an outline that may be a part of a tag, in pixels of the frame.
struct Suspect {
  static constexpr int kRanks = 256;
  static constexpr int kLargeSidePx = 24;

  std::int16_t left;
  std::int16_t top;
  std::int16_t width;
  std::int16_t height;
  std::uint16_t rank;  ///< Higher is more like a tag, and 0 is no suspect.
  std::uint8_t low;    ///< The range of its levels.
  std::uint8_t high;

  [[nodiscard]] TAGD_HOST_DEVICE Box box() const {
    return {to_vec2(left, top), to_vec2(left + width, top + height)};
  }

  /// A large one has edges enough for its grid to be found, which takes more work.
  [[nodiscard]] TAGD_HOST_DEVICE bool is_large() const {
    return greater(width, height) >= kLargeSidePx;
  }

  /// By rank, and then by place, so that no order depends on which thread came first.
  [[nodiscard]] TAGD_HOST_DEVICE std::int64_t precedence() const {
    std::int64_t key = rank;
    for (const int part : {top, left, width, height}) key = key * (kMaxFrameSidePx + 1) + part;
    return key;
  }
};

/// Where a tag's border is broken, its outline runs on among the data cells. Where the border
/// merges with the background, white cells still have outlines of their own. So a suspect may have
/// nearly any shape, but black and white must change often within its bounds, and in both
/// directions.
TAGD_HOST_DEVICE bool is_suspect(const GrayView& image, const ClusterSums& sums, View view,
                                 Suspect& suspect) {
  constexpr int kMinSidePx = 5;
  constexpr int kMinCoarseSidePx = 20;  // The finest view has the smaller ones too.
  const int width = sums.max_x + 1 - sums.min_x;
  const int height = sums.max_y + 1 - sums.min_y;
  const int half_box = width + height - 2;
  const int side_px = greater(width, height) * view.scale;
  if (lesser(width, height) < kMinSidePx ||
      2 * greater(width, height) > 4 * lesser(width, height) + 2 ||
      5 * sums.cracks < 6 * half_box || sums.cracks > 7 * half_box ||
      (view.scale > 1 && side_px < kMinCoarseSidePx))
    return false;

  const auto in_frame = [view](int px) { return static_cast<std::int16_t>(px * view.scale); };
  suspect = {
      in_frame(sums.min_x), in_frame(sums.min_y), in_frame(width), in_frame(height), 0, 0, 0};
  const Texture texture(image, suspect.left, suspect.top, suspect.width, suspect.height);
  // Ink is far darker than paper, so a faint pattern must be a busy one.
  constexpr float kMinContrast = 0.35F;
  constexpr int kFloorLevel = 16;
  constexpr float kPaleness = 0.5F;
  constexpr float kSmallBonusPx = 4;  // Blur takes more changes from a small tag.
  constexpr float kMinChanges = 5;
  const auto contrast = static_cast<float>(texture.high - texture.low);
  const float changes = static_cast<float>(texture.change) /
                        (contrast + kPaleness * static_cast<float>(texture.low + kFloorLevel));
  const float small_bonus = 1 + kSmallBonusPx / static_cast<float>(side_px);
  // Of the small ones, most are noise, whose outlines are faint and ragged, and hold little.
  constexpr float kFaintLevels = 40;
  const float fill =
      static_cast<float>(sums.signed_area_x4()) / static_cast<float>(4 * width * height);
  const float bonus = suspect.is_large() ? small_bonus
                                         : 1.5F * (1 + clamped(fill, 0.0F, 1.0F)) * contrast /
                                               (contrast + kFaintLevels);
  suspect.rank = static_cast<std::uint16_t>(lesser(8 * changes * bonus, Suspect::kRanks - 1.0F));
  suspect.low = texture.low;
  suspect.high = texture.high;
  return changes * small_bonus >= kMinChanges &&
         contrast >= kMinContrast * static_cast<float>(texture.high + kFloorLevel);
}

}  // namespace tagd::second_look
