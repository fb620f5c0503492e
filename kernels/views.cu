#include "kernels/stages.cuh"
#include "kernels/tile.cuh"

namespace tagd::gpu {
namespace {

/// A thread makes one row of one patch, so a warp makes a row of patches.
constexpr int kThreads = kTilePx / kPatchSidePx;
using PatchRow = std::array<std::uint8_t, kPatchSidePx>;

/// Beyond the view, its outer pixels repeat.
template <int kScale>
__device__ std::uint8_t shrunk(const GrayView& image, const TiledView& view, int x, int y) {
  const int offset = clamped(y, 0, view.height - 1) * kScale * image.width +
                     clamped(x, 0, view.width - 1) * kScale;
  return box_mean<kScale>(image.pixels + offset, image.width);
}

/// x and y are in the tile. All threads of the block call it.
__device__ PatchRow filtered_row(const Work& work, const Tile& tile, int x, int y) {
  constexpr int kSide = kTileSidePx + 2;
  __shared__ std::uint8_t unfiltered[kSide][kSide + 2];
  const TiledView& view = tile.view;
  with_scale(view.view.scale, [&](auto scale) {
    for (int i = static_cast<int>(threadIdx.x); i < kSide * kSide; i += kThreads) {
      unfiltered[i / kSide][i % kSide] = shrunk<scale.kValue>(
          work.image, view, tile.left_px() + i % kSide - 1, tile.top_px() + i / kSide - 1);
    }
  });
  __syncthreads();
  const int top = lesser(y, view.height - 1 - tile.top_px());
  PatchRow row;
  for (int i = 0; i < kPatchSidePx; ++i) {
    const int left = lesser(x + i, view.width - 1 - tile.left_px());
    const std::uint8_t* above = &unfiltered[top][left];
    const std::uint8_t* own = &unfiltered[top + 1][left];
    const std::uint8_t* below = &unfiltered[top + 2][left];
    row[i] = view.view.filter == ViewFilter::kSharpen
                 ? filtered<ViewFilter::kSharpen>(above, own, below)
                 : filtered<ViewFilter::kMedian>(above, own, below);
  }
  return row;
}

__device__ PatchRow plain_row(const Work& work, const Tile& tile, int x, int y) {
  PatchRow row;
  with_scale(tile.view.view.scale, [&](auto scale) {
    for (int i = 0; i < kPatchSidePx; ++i) {
      row[i] =
          shrunk<scale.kValue>(work.image, tile.view, tile.left_px() + x + i, tile.top_px() + y);
    }
  });
  return row;
}

__global__ void __launch_bounds__(kThreads) make_views(const __grid_constant__ Work work) {
  const Tile tile(work);
  if (!tile.exists()) return;
  const TiledView& view = tile.view;
  const int x = static_cast<int>(threadIdx.x % kTilePatches) * kPatchSidePx;
  const int y = static_cast<int>(threadIdx.x / kTilePatches);
  const PatchRow row = view.view.filter == ViewFilter::kNone ? plain_row(work, tile, x, y)
                                                             : filtered_row(work, tile, x, y);
  reinterpret_cast<uchar4*>(work.pixels)[tile.index * kThreads + threadIdx.x] = {row[0], row[1],
                                                                                 row[2], row[3]};

  int low = lesser(lesser(row[0], row[1]), lesser(row[2], row[3]));
  int high = greater(greater(row[0], row[1]), greater(row[2], row[3]));
  for (int lanes = kTilePatches; lanes < kTilePatches * kPatchSidePx; lanes *= 2) {
    low = lesser(low, __shfl_xor_sync(~0U, low, lanes));
    high = greater(high, __shfl_xor_sync(~0U, high, lanes));
  }
  if (y % kPatchSidePx != 0) return;
  const int patch_column = (tile.left_px() + x) / kPatchSidePx;
  const int patch_row = (tile.top_px() + y) / kPatchSidePx;
  work.patches[view.patch_index(patch_column, patch_row)] = {static_cast<std::uint8_t>(low),
                                                             static_cast<std::uint8_t>(high)};
  if (samples_noise(patch_row, view.height) && patch_column < view.width / kPatchSidePx) {
    // Most patches fall in a few bins, and atomics on one address queue up.
    const int bin = range_bin(low, high);
    const unsigned alike = __match_any_sync(__activemask(), bin);
    if (static_cast<int>(threadIdx.x % 32) == __ffs(static_cast<int>(alike)) - 1) {
      atomicAdd(&work.tallies->patches_by_range[tile.view_index][bin], __popc(alike));
    }
  }
}

}  // namespace

void enqueue_views(const Launch& launch) { launch(make_views, launch.tile_grid, kThreads); }

}  // namespace tagd::gpu
