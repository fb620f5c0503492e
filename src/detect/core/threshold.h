#pragma once

#include <cmath>
#include <cstdint>

#include "detect/core/host_device.h"
#include "detect/core/view.h"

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
TAGD_HOST_DEVICE int contrast_floor(const int* patches_by_range, ViewContrast contrast) {
  int total = 0;
  for (int range = 0; range < kRangeBins; ++range) total += patches_by_range[range];
  int quartile = 0;
  int seen = 0;
  for (int range = 0; range < kRangeBins - 1; ++range) {
    seen += patches_by_range[range];
    quartile += static_cast<int>(4 * seen < total);
  }
  return contrast == ViewContrast::kBold ? greater(16, 3 * quartile) : greater(5, 2 * quartile);
}

/// Whether a patch has pixels of known colour. Ink and paper differ by more than an eighth of the
/// paper's level even under glare; most texture does not.
TAGD_HOST_DEVICE bool has_contrast(std::uint8_t low, std::uint8_t high, std::uint8_t floor,
                                   ViewContrast contrast) {
  const std::uint8_t share = contrast == ViewContrast::kDifference ? high >> 3 : high >> 2;
  return static_cast<std::uint8_t>(high - low) >= greater(floor, share);
}

/// Added to levels before they are compared by ratio, since a sensor's black may be 0.
inline constexpr int kDarkOffset = 3;

/// Pixels above this level are white, and the others black.
TAGD_HOST_DEVICE std::uint8_t white_above(std::uint8_t low, std::uint8_t high,
                                          ViewContrast contrast) {
  if (contrast != ViewContrast::kRatio) return (low + high) >> 1;
  const int product = (low + kDarkOffset) * (high + kDarkOffset);
  return static_cast<int>(std::sqrt(static_cast<float>(product))) - kDarkOffset;
}

}  // namespace tagd
