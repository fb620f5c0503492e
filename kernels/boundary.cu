#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/std/tuple>

#include "kernels/seams.cuh"
#include "kernels/stages.cuh"
#include "kernels/support/warp_team.cuh"
#include "kernels/tile.cuh"

namespace tagd::gpu {
namespace {

/// A tile's cracks are sorted in batches. A cluster that two batches share just has one more part.
constexpr int kMaxKeysPerThread = 4;
constexpr int kBatchKeys = kMaxKeysPerThread * kSliceThreads;

struct QuadBoundaryPointDecomposer {
  __host__ __device__ cuda::std::tuple<std::uint16_t&, std::uint16_t&> operator()(
      QuadBoundaryPoint& key) const {
    return {key.blob_pair, key.site.bits};
  }
};

/// A part's ClusterSums within its tile, in few words. Its count and its rows follow from where it
/// lies among the sorted keys.
struct alignas(16) TileSums {
  int gradients;  ///< x, plus y times 2^16.
  int flux;
  std::uint32_t columns;
  int first_key;

  __device__ void add(Crack crack) {
    const int sign = crack.first_is_white() ? -1 : 1;
    gradients += sign * (crack.between_rows() ? 1 << 16 : 1);
    flux += sign * (crack.between_rows() ? crack.y : crack.x);
    columns |= 1U << crack.x;
  }

  __device__ void add_atomically(const TileSums& more) {
    atomicAdd(&gradients, more.gradients);
    atomicAdd(&flux, more.flux);
    atomicOr(&columns, more.columns);
  }

  [[nodiscard]] __device__ ClusterSums in_view(const Tile& tile, int cracks, CrackSite first,
                                               CrackSite last) const {
    const int gradient_x = static_cast<std::int16_t>(gradients);
    const int gradient_y = (gradients - gradient_x) >> 16;
    return {.cracks = cracks,
            .gradient_x = gradient_x,
            .gradient_y = gradient_y,
            .flux = static_cast<std::uint32_t>(flux + gradient_x * tile.left_px() +
                                               gradient_y * tile.top_px()),
            .min_x = tile.left_px() + __ffs(static_cast<int>(columns)) - 1,
            .min_y = tile.top_px() + first.crack().y,
            .max_x = tile.left_px() + highest_bit(columns),
            .max_y = tile.top_px() + last.crack().y};
  }
};

using CountScan = cub::BlockScan<int, kSliceThreads, cub::BLOCK_SCAN_WARP_SCANS>;

template <int kKeys>
using KeySort = cub::BlockRadixSort<QuadBoundaryPoint, kSliceThreads, kKeys>;

struct BoundaryStorage {
  /// The tile's labels, with one more row and column for its neighbours' pixels.
  alignas(16) std::uint8_t labels[kTileSidePx + 1][kTileSidePx + Slice::kPx];
  int black_bits;
  int white_bits;
  int first_part;
  std::uint32_t whites[kTileSidePx];
  /// By rows: a crack's slice, times 32, plus its bit there.
  std::uint16_t listed[kMaxTileCracks];
  QuadBoundaryPoint sorted[kBatchKeys];
  CountScan::TempStorage count_scan;
  union {
    KeySort<kMaxKeysPerThread>::TempStorage sort;
    KeySort<kMaxKeysPerThread / 2>::TempStorage short_sort;
    KeySort<kMaxKeysPerThread / 4>::TempStorage shortest_sort;
    TileSums parts[kBatchKeys];
  };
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
  const std::uint32_t cracks = slice.of(row.opposite_to(right)) | slice.of(row.opposite_to(below))
                                                                      << Slice::kPx;
  int next = 0;
  int total = 0;
  CountScan(storage.count_scan).ExclusiveSum(__popc(cracks), next, total);
  // Only the bit for now, since this loop lasts as long as the busiest slice.
  std::uint16_t* listed = &storage.listed[next];
  for_each_bit(cracks,
               [&](int bit) { *listed++ = static_cast<std::uint16_t>(threadIdx.x * 32 + bit); });
  if (slice.x == 0) storage.whites[slice.y] = row.white;
  return total;
}

__device__ QuadBoundaryPoint key_of(unsigned listed, const BoundaryStorage& storage) {
  const int y = static_cast<int>(listed / 64);
  const int x = static_cast<int>(listed / 32 % 2 * Slice::kPx + listed % Slice::kPx);
  const Crack crack = {
      x, y, Crack::gradient_of(listed % 32 >= Slice::kPx, (storage.whites[y] >> x & 1) != 0)};
  const int first = storage.labels[y][x];
  const int second = storage.labels[crack.next_y()][crack.next_x()];
  const int black = crack.first_is_white() ? second : first;
  const int white = crack.first_is_white() ? first : second;
  return QuadBoundaryPoint::of(black, kTileLabels - 1 - white, storage.white_bits,
                               CrackSite::of(crack));
}

/// Cracks that follow one another in the tile's list.
struct Batch {
  int first;
  int count;
};

/// Sums the sorted keys of each blob pair, and returns how many such parts there are.
template <int kKeys>
__device__ int sum_parts(const Work& work, const QuadBoundaryPoint (&keys)[kKeys], int count,
                         BoundaryStorage& storage) {
  const int own_first = static_cast<int>(threadIdx.x) * kKeys;
  int pair = own_first > 0 ? storage.sorted[own_first - 1].blob_pair : -1;
  unsigned starts = 0;
  TAGD_UNROLL
  for (int i = 0; i < kKeys; ++i) {
    if (own_first + i < count && keys[i].blob_pair != pair) starts |= 1U << i;
    pair = keys[i].blob_pair;
  }
  int part = 0;
  int parts = 0;
  CountScan(storage.count_scan).InclusiveSum(__popc(starts), part, parts);
  const int first_part = threadIdx.x == 0 ? atomicAdd(&work.tallies->counts.parts, parts) : 0;

  // Backwards, so that what is left over belongs to a part that an earlier thread has begun.
  TileSums sums = {};
  TAGD_UNROLL
  for (int i = kKeys - 1; i >= 0; --i) {
    if (own_first + i < count) sums.add(keys[i].site.crack());
    if ((starts >> i & 1) == 0) continue;
    sums.first_key = own_first + i;
    storage.parts[--part] = sums;
    sums = {};
  }
  __syncthreads();
  if (sums.columns != 0) storage.parts[part - 1].add_atomically(sums);
  if (threadIdx.x == 0) storage.first_part = first_part;
  __syncthreads();
  return parts;
}

/// Sorts the cracks by blob pair and stores them. Returns how many parts they make.
template <int kKeys>
__device__ int sort_batch(const Work& work, const Tile& tile, Batch batch,
                          typename KeySort<kKeys>::TempStorage& sort, BoundaryStorage& storage) {
  const int own_first = static_cast<int>(threadIdx.x) * kKeys;
  QuadBoundaryPoint keys[kKeys];
  TAGD_UNROLL
  for (int i = 0; i < kKeys; ++i) {
    keys[i] = key_of(storage.listed[batch.first + lesser(own_first + i, batch.count - 1)], storage);
    // The sort is stable, so padding stays last whichever bits it looks at.
    if (own_first + i >= batch.count) keys[i].blob_pair = UINT16_MAX;
  }
  const int end_bit =
      QuadBoundaryPoint::kFirstBlobBit + greater(storage.black_bits + storage.white_bits, 1);
  KeySort<kKeys>(sort).Sort(keys, QuadBoundaryPointDecomposer(), QuadBoundaryPoint::kFirstBlobBit,
                            end_bit);

  struct alignas(kKeys * sizeof(CrackSite)) Sites {
    CrackSite sites[kKeys];
  } own;
  TAGD_UNROLL
  for (int i = 0; i < kKeys; ++i) own.sites[i] = (storage.sorted[own_first + i] = keys[i]).site;
  reinterpret_cast<Sites*>(&work.sites[tile.index * kMaxTileCracks + batch.first])[threadIdx.x] =
      own;
  __syncthreads();
  return sum_parts(work, keys, batch.count, storage);
}

__device__ void list_parts(const Work& work, const Tile& tile, Batch batch, int parts,
                           const BoundaryStorage& storage) {
  const int room = lesser(parts, work.capacities.parts - storage.first_part);
  for (int part = static_cast<int>(threadIdx.x); part < room; part += kSliceThreads) {
    const TileSums sums = storage.parts[part];
    const int end = part + 1 < parts ? storage.parts[part + 1].first_key : batch.count;
    const CrackSite first = storage.sorted[sums.first_key].site;
    work.parts[storage.first_part + part] = {
        .first_site = tile.index * kMaxTileCracks + batch.first + sums.first_key,
        .next = kNoPart,
        .cracks = static_cast<std::uint16_t>(end - sums.first_key),
        .any_site = first,
        .view = static_cast<std::uint16_t>(tile.view_index),
        .tile_column = static_cast<std::uint8_t>(tile.column),
        .tile_row = static_cast<std::uint8_t>(tile.row)};
    work.part_sums[storage.first_part + part] = {
        sums.in_view(tile, end - sums.first_key, first, storage.sorted[end - 1].site)};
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
  reinterpret_cast<uint4&>(storage.labels[slice.y][slice.x]) =
      reinterpret_cast<const uint4*>(work.labels)[tile.index * kSliceThreads + threadIdx.x];
  if (threadIdx.x < kWarpThreads) label_neighbours(work, tile, storage);
  for (int first = 0; first < cracks; first += kBatchKeys) {
    __syncthreads();
    const Batch batch = {first, lesser(cracks - first, kBatchKeys)};
    const int parts =
        batch.count > kBatchKeys / 2
            ? sort_batch<kMaxKeysPerThread>(work, tile, batch, storage.sort, storage)
        : batch.count > kBatchKeys / 4
            ? sort_batch<kMaxKeysPerThread / 2>(work, tile, batch, storage.short_sort, storage)
            : sort_batch<kMaxKeysPerThread / 4>(work, tile, batch, storage.shortest_sort, storage);
    list_parts(work, tile, batch, parts, storage);
  }
}

}  // namespace

void enqueue_boundary(const Launch& launch) {
  launch(find_boundaries, {launch.tile_grid.x, launch.tile_grid.y, 2}, kSliceThreads);
}

}  // namespace tagd::gpu
