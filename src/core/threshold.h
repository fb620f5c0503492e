#pragma once

#include <cstdint>

#include "core/host_device.h"

namespace tagd {

/// A view is thresholded in square patches, each by the darkest and brightest pixel of the 3 x 3
/// patches around it.
inline constexpr int kPatchSidePx = 4;

/// A view's noise is read from a histogram of max - min over whole patches.
inline constexpr int kRangeBins = 16;

TAGD_HOST_DEVICE int range_bin(int low, int high) { return lesser(high - low, kRangeBins - 1); }

/// Every fourth row of patches is plenty for that histogram.
TAGD_HOST_DEVICE bool samples_noise(int patch_row, int view_height) {
  return patch_row % 4 == 0 && patch_row < view_height / kPatchSidePx;
}

/// The least contrast that counts in a view. Its quietest quarter of patches is taken to hold noise
/// alone, and over nine patches noise spans about twice the range that it does over one of those.
/// The cap on bins keeps a tag visible in a frame that is all texture.
TAGD_HOST_DEVICE int contrast_floor(const int* patches_by_range) {
  constexpr int kLeast = 5;
  int total = 0;
  for (int range = 0; range < kRangeBins; ++range) total += patches_by_range[range];
  int quartile = 0;
  int seen = 0;
  for (int range = 0; range < kRangeBins - 1; ++range) {
    seen += patches_by_range[range];
    quartile += static_cast<int>(4 * seen < total);
  }
  return greater(kLeast, 2 * quartile);
}

/// Whether a patch has pixels of known colour. Ink and paper differ by more than an eighth of the
/// paper's level even under glare; most texture does not.
TAGD_HOST_DEVICE bool has_contrast(std::uint8_t low, std::uint8_t high, std::uint8_t floor) {
  return static_cast<std::uint8_t>(high - low) >= greater<std::uint8_t>(floor, high >> 3);
}

/// Pixels above this level are white, and the others black.
TAGD_HOST_DEVICE std::uint8_t white_above(std::uint8_t low, std::uint8_t high) {
  return (low + high) >> 1;
}

}  // namespace tagd
