#pragma once

#include <cstdint>

#include "kernels/tile.cuh"

// The threshold stage. It runs at the head of the label kernel, whose input stays in registers.
namespace tagd::gpu {

struct ThresholdStorage {
  PatchRange around[kTilePatches][kTilePatches];
  int contrast_floor;
};

__device__ inline PatchRange range_around(const Work& work, const TiledView& view, int column,
                                          int row) {
  int low = UINT8_MAX;
  int high = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) {
      const PatchRange patch = work.patches[view.patch_index(
          clamped(column + dx, 0, view.tile_columns * kTilePatches - 1),
          clamped(row + dy, 0, view.tile_rows * kTilePatches - 1))];
      low = lesser<int>(low, patch.low);
      high = greater<int>(high, patch.high);
    }
  }
  return {static_cast<std::uint8_t>(low), static_cast<std::uint8_t>(high)};
}

/// The colours of this thread's row. All kSliceThreads of the block call it.
__device__ inline RowBits<std::uint32_t> threshold_row(const Work& work, const Tile& tile,
                                                       Slice slice, ThresholdStorage& storage) {
  const ViewContrast contrast = tile.view.view.contrast;
  const auto pixels =
      reinterpret_cast<const std::uint64_t*>(work.pixels)[tile.index * kSliceThreads + threadIdx.x];
  if (threadIdx.x < squared(kTilePatches)) {
    const int column = static_cast<int>(threadIdx.x % kTilePatches);
    const int row = static_cast<int>(threadIdx.x / kTilePatches);
    storage.around[row][column] = range_around(work, tile.view, tile.column * kTilePatches + column,
                                               tile.row * kTilePatches + row);
  } else if (threadIdx.x == squared(kTilePatches)) {
    storage.contrast_floor =
        contrast_floor(work.tallies->patches_by_range[tile.view_index].data(), contrast);
  }
  __syncthreads();

  std::uint32_t known = 0;
  std::uint32_t bright = 0;
  for (int first = 0; first < Slice::kPx; first += kPatchSidePx) {
    const auto [low, high] =
        storage.around[slice.y / kPatchSidePx][(slice.x + first) / kPatchSidePx];
    if (has_contrast(low, high, storage.contrast_floor, contrast)) known |= 0xfU << first;
    const std::uint8_t level = white_above(low, high, contrast);
    for (int i = first; i < first + kPatchSidePx; ++i) {
      if (static_cast<std::uint8_t>(pixels >> 8 * i) > level) bright |= 1U << i;
    }
  }
  known = Slice::whole_row(known << slice.x);
  bright = Slice::whole_row(bright << slice.x);
  known &= bits_through<std::uint32_t>(lesser(tile.view.width - tile.left_px(), kTileSidePx) - 1);
  if (tile.top_px() + slice.y >= tile.view.height) known = 0;
  return {known & ~bright, known & bright};
}

}  // namespace tagd::gpu
