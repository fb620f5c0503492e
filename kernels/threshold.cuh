#pragma once

#include <cstdint>

#include "kernels/support/warp_team.cuh"
#include "kernels/tile.cuh"

// The threshold stage. It runs at the head of the label kernel, whose input stays in registers. A
// warp has half of the tile: first a patch for each lane, and then a slice.
namespace tagd::gpu {

static_assert(kSliceThreads == squared(kTilePatches));

__device__ inline PatchRange range_around(const Work& work, const TiledView& view, int column,
                                          int row) {
  const auto* own = reinterpret_cast<const unsigned*>(&work.patches[view.patch_index(column, row)]);
  const int columns = view.tile_columns * kTilePatches;
  const int left = column > 0 ? -1 : 0;
  const int right = column + 1 < columns ? 1 : 0;
  const auto of_row = [&](int at) {
    return __vminu2(__vminu2(own[at + left], own[at]), own[at + right]);
  };
  const unsigned above = of_row(row > 0 ? -columns : 0);
  const unsigned below = of_row(row + 1 < view.tile_rows * kTilePatches ? columns : 0);
  return same_bits<PatchRange>(__vminu2(__vminu2(above, of_row(0)), below));
}

__device__ inline int quiet_ranges(const std::array<int, kRangeBins>& patches_by_range) {
  const int range = static_cast<int>(threadIdx.x % kRangeBins);
  int patches = patches_by_range[range];
  for (int step = 1; step < kRangeBins; step *= 2) {
    const int earlier = __shfl_up_sync(kWholeWarp, patches, step, kRangeBins);
    if (range >= step) patches += earlier;
  }
  const int total = __shfl_sync(kWholeWarp, patches, kRangeBins - 1);
  return __popc(__ballot_sync(kWholeWarp, is_quiet(patches, total))) / (kWarpThreads / kRangeBins);
}

/// The colours of this thread's row. All kSliceThreads of the block call it.
__device__ inline Row threshold_row(const Work& work, const Tile& tile, Slice slice) {
  const TiledView& original = work.views[tile.view.original];
  const ViewContrast contrast = tile.view.view.contrast;
  const auto pixels = same_bits<std::array<unsigned, 4>>(uint4(reinterpret_cast<const uint4*>(
      work.pixels)[original.tile(tile.column, tile.row) * kSliceThreads + threadIdx.x]));
  const auto [low, headroom] = range_around(
      work, original, tile.column * kTilePatches + static_cast<int>(threadIdx.x % kTilePatches),
      tile.row * kTilePatches + static_cast<int>(threadIdx.x / kTilePatches));
  const int floor =
      contrast_floor(quiet_ranges(work.tallies->patches_by_range[tile.view.original]), contrast);
  const unsigned contrasted = __ballot_sync(
      kWholeWarp, has_contrast(low, UINT8_MAX - headroom, floor, least_eighths(contrast)));
  if (contrasted == 0) return {};
  const unsigned levels = 0x01010101U * white_above(low, UINT8_MAX - headroom, contrast);

  std::uint32_t known = 0;
  std::uint32_t bright = 0;
  const int first_lane =
      (slice.y / kPatchSidePx * kTilePatches + slice.x / kPatchSidePx) % kWarpThreads;
  TAGD_UNROLL
  for (int i = Slice::kPx / kPatchSidePx - 1; i >= 0; --i) {
    const unsigned are_bright =
        __vsetgtu4(pixels[i], __shfl_sync(kWholeWarp, levels, first_lane + i));
    bright = __dp4a(are_bright, 0x08040201U, bright << kPatchSidePx);
    known |= (contrasted >> first_lane & 1U << i) != 0 ? 0xfU << kPatchSidePx * i : 0;
  }
  known = slice.whole_row(known);
  bright = slice.whole_row(bright);
  known &= bits_through<std::uint32_t>(lesser(tile.view.width - tile.left_px(), kTileSidePx) - 1);
  if (tile.top_px() + slice.y >= tile.view.height) known = 0;
  return {known & ~bright, known & bright};
}

}  // namespace tagd::gpu
