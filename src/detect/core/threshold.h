#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>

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

/// Whether the patches of a range, and those of all smaller ones, are under a quarter of all. The
/// last bin never is, which keeps a tag visible in a frame that is all texture.
TAGD_HOST_DEVICE bool is_quiet(int patches_up_to_range, int patches) {
  return 4 * patches_up_to_range < patches;
}

inline int count_quiet_ranges(std::array<int, kRangeBins> patches_by_range) {
  std::partial_sum(patches_by_range.begin(), patches_by_range.end(), patches_by_range.begin());
  int ranges = 0;
  while (is_quiet(patches_by_range[ranges], patches_by_range.back())) ++ranges;
  return ranges;
}

/// The least contrast that counts in a view. Its quiet ranges are taken to hold noise alone, and
/// over nine patches noise spans about twice the range that it does over one of those.
TAGD_HOST_DEVICE int contrast_floor(int quiet_ranges, ViewContrast contrast) {
  const bool is_bold = contrast == ViewContrast::kBold || contrast == ViewContrast::kStark;
  return is_bold ? greater(16, 3 * quiet_ranges) : greater(5, 2 * quiet_ranges);
}

/// How many eighths of its brightest level a patch must span. Ink and paper differ by more than one
/// even under glare; most texture does not.
TAGD_HOST_DEVICE std::uint8_t least_eighths(ViewContrast contrast) {
  return contrast == ViewContrast::kDifference ? 1 : contrast == ViewContrast::kStark ? 3 : 2;
}

/// Whether a patch has pixels of known colour.
TAGD_HOST_DEVICE bool has_contrast(std::uint8_t low, std::uint8_t high, std::uint8_t floor,
                                   std::uint8_t eighths) {
  const auto share = static_cast<std::uint8_t>(high * eighths >> 3);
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
