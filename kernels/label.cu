#include <cub/block/block_scan.cuh>

#include "kernels/forest.cuh"
#include "kernels/stages.cuh"
#include "kernels/threshold.cuh"
#include "kernels/tile.cuh"

namespace tagd::gpu {
namespace {

using Row = RowBits<std::uint32_t>;
using CountScan = cub::BlockScan<int, kSliceThreads, cub::BLOCK_SCAN_WARP_SCANS>;

/// A row's runs. A run's node in the tile's forest is its first pixel.
struct Runs {
  int y;
  std::uint32_t continued;  ///< Pixels of the same colour as their left neighbour.
  std::uint32_t starts;

  __device__ Runs(Row row, int row_y)
      : y(row_y), continued(row.same_as(row.from_left())), starts(row.known() & ~continued) {}

  /// Skewed by rows, so that the same column of different rows is in different banks.
  [[nodiscard]] __device__ std::uint32_t node(int start) const {
    return y * (kTileSidePx + 1) + start;
  }

  [[nodiscard]] __device__ std::uint32_t node_holding(int x) const {
    return node(31 - __clz(static_cast<int>(starts & bits_through<std::uint32_t>(x))));
  }

  /// Toward kMinBlobPx. A blob at the rim may go on in the next tile, so it always has enough.
  [[nodiscard]] __device__ int credit_px(int start) const {
    const int length_px = __ffs(static_cast<int>(~(continued >> start >> 1)));
    const bool at_rim =
        y == 0 || y == kTileSidePx - 1 || start == 0 || start + length_px == kTileSidePx;
    return at_rim ? kMinBlobPx : length_px;
  }
};

struct LabelStorage {
  static constexpr int kNodes = kTileSidePx * (kTileSidePx + 1);
  static constexpr int kUnlabelled = -1;

  ThresholdStorage threshold;
  CountScan::TempStorage scan;
  Row rows[kTileSidePx];
  std::uint32_t parents[kNodes];
  int sizes_then_labels[kNodes];  ///< By root.
};

__device__ void join_with_row_above(Row row, const Runs& runs, Slice slice, LabelStorage& storage) {
  if (slice.y == 0) return;
  const Row above = storage.rows[slice.y - 1];
  const Runs runs_above(above, slice.y - 1);
  const RowLinks<std::uint32_t> links(row, row.from_left(), above, above.from_left());
  const Forest forest{storage.parents};
  const std::uint32_t corner_links = links.falling | links.rising;
  for_each_bit((links.straight | corner_links) & slice.mask(), [&](int x) {
    forest.join(runs.node_holding(x - (links.rising >> x & 1)),
                runs_above.node_holding(x - (links.falling >> x & 1)));
  });
}

/// Turns each root's size into its label, and makes that label a tree in the frame's forest.
__device__ void label_roots(const Work& work, const Tile& tile, Row row, const Runs& runs,
                            std::uint32_t roots, LabelStorage& storage) {
  std::uint32_t kept = 0;
  for_each_bit(roots, [&](int x) {
    int& size_px = storage.sizes_then_labels[runs.node(x)];
    if (size_px >= kMinBlobPx) kept |= 1U << x;
    size_px = LabelStorage::kUnlabelled;
  });
  // Black blobs count in the low byte, and white ones in the next.
  int before = 0;
  int total = 0;
  CountScan(storage.scan)
      .ExclusiveSum(__popc(kept & row.black) | __popc(kept & row.white) << 8, before, total);
  int next_black = before & 0xff;
  int next_white = kTileLabels - 1 - (before >> 8);
  for_each_bit(kept, [&](int x) {
    const int label = (row.black >> x & 1) != 0 ? next_black++ : next_white--;
    storage.sizes_then_labels[runs.node(x)] = label;
    work.parents[tile.index * kTileLabels + label] = tile.index * kTileLabels + label;
  });
  if (threadIdx.x == 0) {
    work.blob_counts[tile.index] = {static_cast<std::uint8_t>(total),
                                    static_cast<std::uint8_t>(total >> 8)};
  }
}

/// Returns the row's pixels that have a label.
__device__ std::uint32_t write_labels(const Work& work, const Tile& tile, Row row, const Runs& runs,
                                      Slice slice, const LabelStorage& storage) {
  std::uint64_t labels = 0;
  std::uint32_t labelled = 0;
  int end = Slice::kPx;
  // From the right, each run paints from its start to where the last one began.
  const std::uint32_t firsts = (runs.starts | (row.known() & 1U << slice.x)) & slice.mask();
  for_each_bit(firsts, [&](int x) {
    const int label = storage.sizes_then_labels[storage.parents[runs.node_holding(x)]];
    const int begin = x - slice.x;
    labels = labels << 8 * (end - begin - 1) << 8 |
             0x0101010101010101ULL * (label & 0xff) >> 8 * (Slice::kPx - (end - begin));
    if (label != LabelStorage::kUnlabelled) labelled |= (1U << end) - (1U << begin);
    end = begin;
  });
  reinterpret_cast<std::uint64_t*>(work.labels)[tile.index * kSliceThreads + threadIdx.x] =
      labels << 8 * (end % Slice::kPx);
  return Slice::whole_row(labelled << slice.x);
}

/// The first phase: thresholds a tile, and joins its runs in shared memory.
__global__ void __launch_bounds__(kSliceThreads) label_tiles(const __grid_constant__ Work work) {
  __shared__ LabelStorage storage;
  const Tile tile(work);
  if (!tile.exists()) return;
  const Slice slice;
  const Row row = threshold_row(work, tile, slice, storage.threshold);
  const Runs runs(row, slice.y);
  const std::uint32_t own_runs = runs.starts & slice.mask();
  if (slice.x == 0) storage.rows[slice.y] = row;
  for_each_bit(own_runs, [&](int x) {
    storage.parents[runs.node(x)] = runs.node(x);
    storage.sizes_then_labels[runs.node(x)] = 0;
  });

  std::uint32_t labelled = 0;
  if (__syncthreads_or(static_cast<int>(own_runs)) != 0) {
    join_with_row_above(row, runs, slice, storage);
    __syncthreads();
    std::uint32_t roots = 0;
    for_each_bit(own_runs, [&](int x) {
      const std::uint32_t root = Forest{storage.parents}.root(runs.node(x));
      atomicMin(&storage.parents[runs.node(x)], root);
      atomicAdd(&storage.sizes_then_labels[root], runs.credit_px(x));
      if (root == runs.node(x)) roots |= 1U << x;
    });
    __syncthreads();
    label_roots(work, tile, row, runs, roots, storage);
    __syncthreads();
    labelled = write_labels(work, tile, row, runs, slice, storage);
  }
  if (slice.x == 0) {
    work.rows[tile.index * kTileSidePx + slice.y] = {row,
                                                     {row.black & labelled, row.white & labelled}};
  }
}

}  // namespace

void enqueue_label(const Launch& launch) { launch(label_tiles, launch.tile_grid, kSliceThreads); }

}  // namespace tagd::gpu
