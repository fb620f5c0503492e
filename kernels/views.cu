#include "kernels/stages.cuh"
#include "kernels/support/warp_team.cuh"
#include "kernels/tile.cuh"

namespace tagd::gpu {
namespace {

/// A thread makes one patch, all in registers.
constexpr int kViewThreads = squared(kTilePatches);

template <int kSide>
using Levels = std::array<std::array<int, kSide>, kSide>;
using Patch = Levels<kPatchSidePx>;

/// A 1 in each byte of a row's word that belongs to the view's pixel.
__device__ constexpr unsigned bytes_of(int pixel, int scale, int word) {
  unsigned ones = 0;
  for (int byte = 0; byte < 4; ++byte)
    ones |= ((4 * word + byte) / scale == pixel ? 1U : 0U) << 8 * byte;
  return ones;
}

/// As box_mean, for pixels side by side. Those beyond the view's sides are arbitrary.
template <int kScale, int kCount>
__device__ std::array<int, kCount> shrunk_row(const GrayView& image, int x, int y) {
  std::array<unsigned, kCount> sums;
  for (unsigned& sum : sums) sum = kScale * kScale / 2;
#pragma unroll(kScale <= 4 ? kScale : 1)
  for (int row = 0; row < kScale; ++row) {
    const int offset = (y * kScale + row) * image.width + x * kScale;
    const auto* words = reinterpret_cast<const unsigned*>(image.pixels) + (offset >> 2);
    TAGD_UNROLL
    for (int i = 0; i < divide_up(kCount * kScale, 4); ++i) {
      const unsigned word = __funnelshift_r(words[i], words[i + 1], 8 * offset);
      TAGD_UNROLL
      for (int pixel = 0; pixel < kCount; ++pixel) {
        const unsigned ones = bytes_of(pixel, kScale, i);
        if (ones != 0) sums[pixel] = __dp4a(word, ones, sums[pixel]);
      }
    }
  }
  std::array<int, kCount> levels;
  for (int i = 0; i < kCount; ++i) levels[i] = static_cast<int>(sums[i] / (kScale * kScale));
  return levels;
}

/// Above and below the view, its outer rows repeat.
template <int kSide>
__device__ Levels<kSide> shrunk(const GrayView& image, const TiledView& view, int x, int y) {
  Levels<kSide> levels;
  with_scale(view.view.scale, [&](auto scale) {
    TAGD_UNROLL
    for (int i = 0; i < kSide; ++i) {
      levels[i] = shrunk_row<scale.kValue, kSide>(image, x, clamped(y + i, 0, view.height - 1));
    }
  });
  return levels;
}

template <int kSide>
__device__ void repeat_beyond(Levels<kSide>& levels, int last_x, int last_y) {
  if (lesser(last_x, last_y) >= kSide - 1) return;
  TAGD_UNROLL
  for (int y = 0; y < kSide; ++y) {
    TAGD_UNROLL
    for (int x = 0; x < kSide; ++x) {
      if (x > 0 && x > last_x) levels[y][x] = levels[y][x - 1];
      if (y > 0 && y > last_y) levels[y][x] = levels[y - 1][x];
    }
  }
}

template <ViewFilter kFilter>
__device__ Patch filtered_patch(const Levels<kPatchSidePx + 2>& around) {
  Patch patch;
  TAGD_UNROLL
  for (int y = 0; y < kPatchSidePx; ++y) {
    TAGD_UNROLL
    for (int x = 0; x < kPatchSidePx; ++x) {
      patch[y][x] = filtered<kFilter>(&around[y][x], &around[y + 1][x], &around[y + 2][x]);
    }
  }
  return patch;
}

/// Its first pixel must be in the view.
__device__ Patch patch_at(const GrayView& image, const TiledView& view, int x, int y) {
  Patch patch;
  if (view.view.filter == ViewFilter::kNone) {
    patch = shrunk<kPatchSidePx>(image, view, x, y);
  } else {
    auto around = shrunk<kPatchSidePx + 2>(image, view, x - 1, y - 1);
    for (auto& row : around) row[0] = x == 0 ? row[1] : row[0];
    repeat_beyond<kPatchSidePx + 2>(around, view.width - x, INT_MAX);
    patch = view.view.filter == ViewFilter::kSharpen ? filtered_patch<ViewFilter::kSharpen>(around)
                                                     : filtered_patch<ViewFilter::kMedian>(around);
  }
  repeat_beyond<kPatchSidePx>(patch, view.width - 1 - x, view.height - 1 - y);
  return patch;
}

__device__ void count_range(int& patches) {
  // Most patches fall in a few bins, and atomics on one address queue up.
  const unsigned alike = __match_any_sync(
      __activemask(), static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(&patches)));
  if (WarpTeam().lane == __ffs(static_cast<int>(alike)) - 1) atomicAdd(&patches, __popc(alike));
}

__global__ void __launch_bounds__(kViewThreads) make_views(const __grid_constant__ Work work) {
  const Tile tile(work);
  const TiledView& view = tile.view;
  if (!tile.exists() || view.original != tile.view_index) return;
  const int x = static_cast<int>(threadIdx.x % kTilePatches);
  const int y = static_cast<int>(threadIdx.x / kTilePatches);
  const int column = tile.column * kTilePatches + x;
  const int row = tile.row * kTilePatches + y;
  // A patch beyond the view repeats the last one within it.
  const Patch patch =
      patch_at(work.image, view, lesser(column * kPatchSidePx, (view.width - 1) & -kPatchSidePx),
               lesser(row * kPatchSidePx, (view.height - 1) & -kPatchSidePx));

  auto* words = reinterpret_cast<int*>(
      &work.pixels[tile.index * kTilePx + (y * kTileSidePx + x) * kPatchSidePx]);
  int low = UINT8_MAX;
  int high = 0;
  TAGD_UNROLL
  for (int i = 0; i < kPatchSidePx; ++i) {
    const auto [a, b, c, d] = patch[i];
    words[i * kTilePatches] = static_cast<int>(a + 256U * (b + 256U * (c + 256U * d)));
    low = min(min(low, a), min(min(b, c), d));
    high = max(max(high, a), max(max(b, c), d));
  }
  work.patches[view.patch_index(column, row)] = {static_cast<std::uint16_t>(low),
                                                 static_cast<std::uint16_t>(UINT8_MAX - high)};
  if (samples_noise(row, view.height) && column < view.width / kPatchSidePx) {
    count_range(work.tallies->patches_by_range[tile.view_index][range_bin(low, high)]);
  }
}

}  // namespace

void enqueue_views(const Launch& launch) { launch(make_views, launch.tile_grid, kViewThreads); }

}  // namespace tagd::gpu
