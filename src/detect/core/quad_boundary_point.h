#pragma once

#include <cstdint>

#include "detect/core/crack.h"
#include "detect/core/host_device.h"

namespace tagd {

/// The GPU labels a view, and sorts its cracks, in square tiles.
inline constexpr int kTileSidePx = 32;
inline constexpr int kTilePx = kTileSidePx * kTileSidePx;

/// A crack within its tile: from the top, row, column and gradient.
struct CrackSite {
  static constexpr int kGradientBits = 2;
  static constexpr int kSideBits = 5;
  static_assert(kTileSidePx == 1 << kSideBits && kGradientBits + 2 * kSideBits <= 16);

  std::uint16_t bits;

  TAGD_HOST_DEVICE static CrackSite of(Crack in_tile) {
    const int pixel = in_tile.y << kSideBits | in_tile.x;
    return {
        static_cast<std::uint16_t>(pixel << kGradientBits | static_cast<int>(in_tile.gradient))};
  }

  /// In the view, given the tile's place among the tiles.
  [[nodiscard]] TAGD_HOST_DEVICE Crack crack(int tile_column = 0, int tile_row = 0) const {
    const int pixel = bits >> kGradientBits;
    return {tile_column * kTileSidePx + pixel % kTileSidePx,
            tile_row * kTileSidePx + pixel / kTileSidePx,
            static_cast<Gradient>(bits % (1 << kGradientBits))};
  }
};

/// The key that brings a tile's cracks between the same two blobs together. Blobs are numbered per
/// colour within the tile, so 32 bits serve every frame size, and a sort needs only as many bits as
/// that tile's numbers take.
struct alignas(4) QuadBoundaryPoint {
  static constexpr int kMaxBlobBits = 8;
  static constexpr int kFirstBlobBit = 8 * sizeof(CrackSite);  ///< Where a sort begins.

  CrackSite site;
  std::uint16_t blob_pair;

  /// `white_blob` must fit `white_bits`, and both numbers kMaxBlobBits.
  TAGD_HOST_DEVICE static QuadBoundaryPoint of(int black_blob, int white_blob, int white_bits,
                                               CrackSite site) {
    return {site, static_cast<std::uint16_t>(black_blob << white_bits | white_blob)};
  }
};

}  // namespace tagd
