#include "kernels/stages.cuh"
#include "kernels/tile.cuh"

namespace tagd::gpu {
namespace {

/// A thread makes one row of one patch, so a warp makes a row of patches.
constexpr int kThreads = kTilePx / kPatchSidePx;

/// Beyond the view, its last row and column repeat.
__global__ void __launch_bounds__(kThreads) make_views(const __grid_constant__ Work work) {
  const Tile tile(work);
  if (!tile.exists()) return;
  const TiledView& view = tile.view;
  const int patch_column =
      tile.column * kTilePatches + static_cast<int>(threadIdx.x % kTilePatches);
  const int y = tile.top_px() + static_cast<int>(threadIdx.x / kTilePatches);

  std::uint32_t packed = 0;
  unsigned low = UINT8_MAX;
  unsigned high = 0;
  with_scale(view.view.scale, [&](auto scale) {
    const std::uint8_t* source = work.image.row(lesser(y, view.height - 1) * scale.kValue);
    for (int i = 0; i < kPatchSidePx; ++i) {
      const int x = lesser(patch_column * kPatchSidePx + i, view.width - 1);
      const unsigned pixel =
          box_mean<scale.kValue>(source + x * scale.kValue, work.image.stride_bytes);
      packed |= pixel << 8 * i;
      low = lesser(low, pixel);
      high = greater(high, pixel);
    }
  });
  reinterpret_cast<std::uint32_t*>(work.pixels)[tile.index * kThreads + threadIdx.x] = packed;

  for (int lanes = kTilePatches; lanes < kTilePatches * kPatchSidePx; lanes *= 2) {
    low = lesser(low, __shfl_xor_sync(~0U, low, lanes));
    high = greater(high, __shfl_xor_sync(~0U, high, lanes));
  }
  if (y % kPatchSidePx != 0) return;
  const int patch_row = y / kPatchSidePx;
  work.patches[view.patch_index(patch_column, patch_row)] = {static_cast<std::uint8_t>(low),
                                                             static_cast<std::uint8_t>(high)};
  if (samples_noise(patch_row, view.height) && patch_column < view.width / kPatchSidePx) {
    atomicAdd(&work.tallies->patches_by_range[tile.view_index][range_bin(low, high)], 1);
  }
}

}  // namespace

void enqueue_views(const Launch& launch) { launch(make_views, launch.tile_grid, kThreads); }

}  // namespace tagd::gpu
