#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/std/tuple>

#include "kernels/seams.cuh"
#include "kernels/stages.cuh"
#include "kernels/support/warp_team.cuh"
#include "kernels/tile.cuh"

namespace tagd::gpu {
namespace {

using Row = RowBits<std::uint32_t>;

/// A tile's cracks are sorted in batches. A cluster that two batches share just has one more part.
constexpr int kKeysPerThread = 2;
constexpr int kBatchKeys = kKeysPerThread * kSliceThreads;

struct QuadBoundaryPointDecomposer {
  __host__ __device__ cuda::std::tuple<std::uint16_t&, std::uint16_t&> operator()(
      QuadBoundaryPoint& key) const {
    return {key.blob_pair, key.site.bits};
  }
};

/// Sums that start again wherever the sorted blob pair changes.
struct RunningPart {
  ClusterSums sums;
  int blob_pair;

  struct Add {
    __device__ RunningPart operator()(const RunningPart& earlier, RunningPart later) const {
      if (earlier.blob_pair == later.blob_pair) later.sums.add(earlier.sums);
      return later;
    }
  };
};

using CountScan = cub::BlockScan<int, kSliceThreads, cub::BLOCK_SCAN_WARP_SCANS>;
using KeySort = cub::BlockRadixSort<QuadBoundaryPoint, kSliceThreads, kKeysPerThread>;
using PartScan = cub::BlockScan<RunningPart, kSliceThreads, cub::BLOCK_SCAN_WARP_SCANS>;

struct BoundaryStorage {
  /// The tile's labels, with one more row and column for its neighbours' pixels.
  alignas(8) std::uint8_t labels[kTileSidePx + 1][kTileSidePx + Slice::kPx];
  int black_bits;
  int white_bits;
  CrackSite sites[kMaxTileCracks];
  std::uint16_t sorted_pairs[kBatchKeys];
  CountScan::TempStorage count_scan;
  KeySort::TempStorage sort;
  PartScan::TempStorage part_scan;
};

// Rim pixels alternate at worst, and so do the neighbours' pixels along two sides.
static_assert(kTileRimPx / 2 + kMaxInnerBlobs + kTileSidePx <=
              1 << QuadBoundaryPoint::kMaxBlobBits);

/// Gives each run of the neighbours' pixels a label of its own, after the tile's. One warp calls
/// it.
__device__ void label_neighbours(const Work& work, const Tile& tile, BoundaryStorage& storage) {
  const int lane = static_cast<int>(threadIdx.x);
  const BlobCounts own = work.blob_counts[tile.index];
  int blacks = own.black;
  int whites = own.white;
  const auto label_runs = [&](Row pixels) {
    const Row left = pixels.from_left();
    const Row starts{pixels.black & ~left.black, pixels.white & ~left.white};
    const std::uint32_t so_far = bits_through<std::uint32_t>(lane);
    const int label = (pixels.black >> lane & 1) != 0
                          ? blacks + __popc(starts.black & so_far) - 1
                          : kTileLabels - whites - __popc(starts.white & so_far);
    blacks += __popc(starts.black);
    whites += __popc(starts.white);
    return static_cast<std::uint8_t>(label);
  };
  storage.labels[lane][kTileSidePx] = label_runs(column_of(tile.labelled_row(work, 1, 0, lane), 0));
  storage.labels[kTileSidePx][lane] = label_runs(tile.labelled_row(work, 0, 1, 0));
  if (lane == 0) {
    storage.black_bits = 32 - __clz(blacks - 1);
    storage.white_bits = 32 - __clz(whites - 1);
  }
}

/// Lists the cracks whose first pixel is in the tile, and returns their count.
__device__ int list_cracks(const Work& work, const Tile& tile, BoundaryStorage& storage) {
  const Slice slice;
  const Row row = tile.labelled_row(work, 0, 0, slice.y);
  const Row right = row.from_right(tile.labelled_row(work, 1, 0, slice.y));
  const Row below =
      tile.labelled_row(work, 0, (slice.y + 1) / kTileSidePx, (slice.y + 1) % kTileSidePx);
  // The slice's cracks within its row, then those toward the next row.
  const std::uint32_t cracks = (row.opposite_to(right) >> slice.x & 0xff) |
                               (row.opposite_to(below) >> slice.x & 0xff) << Slice::kPx;
  int next = 0;
  int total = 0;
  CountScan(storage.count_scan).ExclusiveSum(__popc(cracks), next, total);
  for_each_bit(cracks, [&](int bit) {
    const int x = slice.x + bit % Slice::kPx;
    storage.sites[next++] = CrackSite::of(
        {x, slice.y, Crack::gradient_of(bit >= Slice::kPx, (row.white >> x & 1) != 0)});
  });
  return total;
}

__device__ QuadBoundaryPoint key_of(CrackSite site, const BoundaryStorage& storage) {
  const Crack crack = site.crack();
  const int first = storage.labels[crack.y][crack.x];
  const int second = storage.labels[crack.next_y()][crack.next_x()];
  const int black = crack.first_is_white() ? second : first;
  const int white = crack.first_is_white() ? first : second;
  return QuadBoundaryPoint::of(black, kTileLabels - 1 - white, storage.white_bits, site);
}

/// Sorts `count` listed cracks by blob pair, stores them, and lists each pair's as a part.
__device__ void sort_batch(const Work& work, const Tile& tile, int first, int count,
                           BoundaryStorage& storage) {
  const int own_first = static_cast<int>(threadIdx.x) * kKeysPerThread;
  QuadBoundaryPoint keys[kKeysPerThread];
  for (int i = 0; i < kKeysPerThread; ++i) {
    // The sort is stable, so padding stays last whichever bits it looks at.
    keys[i] = own_first + i < count ? key_of(storage.sites[first + own_first + i], storage)
                                    : QuadBoundaryPoint{{}, UINT16_MAX};
  }
  const int end_bit =
      QuadBoundaryPoint::kFirstBlobBit + greater(storage.black_bits + storage.white_bits, 1);
  KeySort(storage.sort)
      .Sort(keys, QuadBoundaryPointDecomposer(), QuadBoundaryPoint::kFirstBlobBit, end_bit);

  const int first_site = tile.index * kMaxTileCracks + first;
  RunningPart parts[kKeysPerThread];
  for (int i = 0; i < kKeysPerThread; ++i) {
    if (own_first + i < count) work.sites[first_site + own_first + i] = keys[i].site;
    storage.sorted_pairs[own_first + i] = keys[i].blob_pair;
    parts[i].blob_pair = keys[i].blob_pair;
    parts[i].sums.add(keys[i].site.crack(tile.column, tile.row));
  }
  __syncthreads();
  PartScan(storage.part_scan).InclusiveScan(parts, parts, RunningPart::Add());

  for (int i = 0; i < kKeysPerThread; ++i) {
    const int end = own_first + i + 1;
    if (end > count || (end < count && storage.sorted_pairs[end] == keys[i].blob_pair)) continue;
    const int index = atomicAdd(&work.tallies->counts.parts, 1);
    if (index >= work.capacities.parts) continue;
    const int cracks = parts[i].sums.cracks;
    work.parts[index] = {.first_site = first_site + end - cracks,
                         .next = kNoPart,
                         .cracks = static_cast<std::uint16_t>(cracks),
                         .any_site = keys[i].site,
                         .view = static_cast<std::uint16_t>(tile.view_index),
                         .tile_column = static_cast<std::uint8_t>(tile.column),
                         .tile_row = static_cast<std::uint8_t>(tile.row)};
    work.part_sums[index] = {parts[i].sums};
  }
}

__global__ void __launch_bounds__(kSliceThreads)
    find_boundaries(const __grid_constant__ Work work) {
  __shared__ BoundaryStorage storage;
  const Tile tile(work);
  if (!tile.exists()) return;
  if (blockIdx.z == 0) return label_seams(work, tile);
  const int cracks = list_cracks(work, tile, storage);
  if (cracks == 0) return;
  const Slice slice;
  reinterpret_cast<std::uint64_t&>(storage.labels[slice.y][slice.x]) =
      reinterpret_cast<const std::uint64_t*>(work.labels)[tile.index * kSliceThreads + threadIdx.x];
  if (threadIdx.x < kWarpThreads) label_neighbours(work, tile, storage);
  for (int first = 0; first < cracks; first += kBatchKeys) {
    __syncthreads();
    sort_batch(work, tile, first, lesser(cracks - first, kBatchKeys), storage);
  }
}

}  // namespace

void enqueue_boundary(const Launch& launch) {
  launch(find_boundaries, {launch.tile_grid.x, launch.tile_grid.y, 2}, kSliceThreads);
}

}  // namespace tagd::gpu
