#include <cub/block/block_scan.cuh>

#include "kernels/forest.cuh"
#include "kernels/stages.cuh"
#include "kernels/threshold.cuh"
#include "kernels/tile.cuh"

// The first phase of labelling: a block thresholds a tile, and joins its runs in shared memory. The
// runs are numbered by rows and shared out evenly, so a thread's work does not depend on its row.
namespace tagd::gpu {
namespace {

using CountScan = cub::BlockScan<int, kSliceThreads, cub::BLOCK_SCAN_WARP_SCANS>;

constexpr int kUnlabelled = -1;

struct alignas(16) RowOfRuns {
  Row colors;
  std::uint32_t starts;
  int first_run;

  [[nodiscard]] __device__ int run_holding(int x) const {
    return first_run + __popc(starts & bits_through<std::uint32_t>(x)) - 1;
  }
};

/// A run that touches several above hangs on one of them, and has a fork for each other. A fork
/// spans a gap of the row above, so a row has at most one for every two pixels.
struct alignas(4) Fork {
  std::uint16_t run;
  std::uint16_t above;
};

struct LabelStorage {
  CountScan::TempStorage scan;
  RowOfRuns rows[1 + kTileSidePx];  ///< After an empty one.
  std::uint32_t too_small[kTileSidePx];
  int fork_count;
  int blacks;
  int whites;

  // By run.
  std::uint16_t first_pixels[kTilePx];
  std::uint32_t parents[kTilePx];
  int sizes_then_labels[kTilePx];  ///< A root's are its blob's.
  union {
    Fork forks[kTilePx / 2];
    std::uint8_t labels[1 + kTilePx];  ///< After one for the pixels before the first run.
  };
};

struct Run {
  int y;
  bool is_white;
  std::uint32_t pixels;

  __device__ Run(const LabelStorage& storage, int run)
      : y(storage.first_pixels[run] / kTileSidePx) {
    const Row row = storage.rows[1 + y].colors;
    const std::uint32_t start = 1U << storage.first_pixels[run] % kTileSidePx;
    is_white = (row.white & start) != 0;
    const std::uint32_t alike = is_white ? row.white : row.black;
    pixels = alike & ~(alike + start);
  }

  [[nodiscard]] __device__ std::uint32_t touched_in(Row above) const {
    return is_white ? above.white & (pixels | pixels << 1 | pixels >> 1) : above.black & pixels;
  }

  /// Toward kMinBlobPx. A blob at the rim may go on in the next tile, so it always has enough.
  [[nodiscard]] __device__ int credit_px() const {
    const bool at_rim = y == 0 || y == kTileSidePx - 1 || (pixels & (1U | 1U << 31)) != 0;
    return at_rim ? kMinBlobPx : __popc(pixels);
  }
};

/// Ends with a barrier.
template <typename Body>
__device__ void share_out(int count, Body body) {
  TAGD_NO_UNROLL
  for (int i = static_cast<int>(threadIdx.x); i < count; i += kSliceThreads) body(i);
  __syncthreads();
}

/// Returns how many runs the tile has.
__device__ int list_runs(Row row, Slice slice, LabelStorage& storage) {
  const std::uint32_t starts = row.known() & ~row.same_as(row.from_left());
  int next = 0;
  int runs = 0;
  CountScan(storage.scan).ExclusiveSum(__popc(slice.of(starts)), next, runs);
  if (slice.x == 0) {
    storage.rows[1 + slice.y] = {row, starts, next};
    storage.too_small[slice.y] = 0;
  }
  if (threadIdx.x == 0) {
    storage.rows[0] = {};
    storage.fork_count = storage.blacks = storage.whites = 0;
  }
  next += __popc(slice.of(starts));
  for_each_bit(slice.of(starts), [&](int x) {
    storage.first_pixels[--next] = static_cast<std::uint16_t>(threadIdx.x * Slice::kPx + x);
  });
  __syncthreads();
  return runs;
}

__device__ void join_runs(int runs, LabelStorage& storage) {
  share_out(runs, [&](int index) {
    const Run run(storage, index);
    const RowOfRuns above = storage.rows[run.y];
    const std::uint32_t touched = run.touched_in(above.colors);
    const std::uint32_t ends = touched & ~(touched >> 1);
    const int last = highest_bit(ends | 1);
    storage.parents[index] = ends == 0 ? index : above.run_holding(last);
    storage.sizes_then_labels[index] = run.credit_px();
    for_each_bit(ends & ~(1U << last), [&](int x) {
      storage.forks[atomicAdd(&storage.fork_count, 1)] = {
          static_cast<std::uint16_t>(index), static_cast<std::uint16_t>(above.run_holding(x))};
    });
  });
  const Forest forest{storage.parents};
  if (storage.fork_count > 0) {
    share_out(runs, [&](int run) { forest.flatten(run); });
    share_out(storage.fork_count,
              [&](int i) { forest.join(storage.forks[i].run, storage.forks[i].above); });
  }
  share_out(runs, [&](int run) {
    const int root = static_cast<int>(forest.flatten(run));
    if (root != run) atomicAdd(&storage.sizes_then_labels[root], storage.sizes_then_labels[run]);
  });
}

/// Gives each blob that is large enough a label, and makes that a tree in the frame's forest.
__device__ void label_runs(const Work& work, const Tile& tile, int runs, LabelStorage& storage) {
  share_out(runs, [&](int run) {
    if (storage.parents[run] != run) return;
    int label = kUnlabelled;
    if (storage.sizes_then_labels[run] >= kMinBlobPx) {
      const bool is_white = Run(storage, run).is_white;
      const int earlier = atomicAdd(is_white ? &storage.whites : &storage.blacks, 1);
      label = is_white ? kTileLabels - 1 - earlier : earlier;
      work.parents[tile.index * kTileLabels + label] = tile.index * kTileLabels + label;
    }
    storage.sizes_then_labels[run] = label;
  });
  share_out(runs, [&](int index) {
    const int label = storage.sizes_then_labels[storage.parents[index]];
    storage.labels[1 + index] = static_cast<std::uint8_t>(label);
    if (label != kUnlabelled) return;
    const Run run(storage, index);
    atomicOr(&storage.too_small[run.y], run.pixels);
  });
  if (threadIdx.x == 0) {
    work.blob_counts[tile.index] = {static_cast<std::uint8_t>(storage.blacks),
                                    static_cast<std::uint8_t>(storage.whites)};
  }
}

__device__ uint4 labels_of(Slice slice, const LabelStorage& storage) {
  const RowOfRuns row = storage.rows[1 + slice.y];
  const std::uint8_t* label = &storage.labels[1 + row.run_holding(slice.x)];
  const std::uint32_t starts = slice.of(row.starts);
  std::array<std::uint8_t, Slice::kPx> labels;
  TAGD_UNROLL
  for (int x = 0; x < Slice::kPx; ++x) {
    if (x > 0 && (starts & 1U << x) != 0) ++label;
    labels[x] = *label;
  }
  return same_bits<uint4>(labels);
}

__global__ void __launch_bounds__(kSliceThreads) label_tiles(const __grid_constant__ Work work) {
  __shared__ LabelStorage storage;
  const Tile tile(work);
  if (!tile.exists()) return;
  const Slice slice;
  const Row row = threshold_row(work, tile, slice);
  Row labelled = {};
  if (__syncthreads_or(static_cast<int>(row.known())) != 0) {
    const int runs = list_runs(row, slice, storage);
    join_runs(runs, storage);
    label_runs(work, tile, runs, storage);
    reinterpret_cast<uint4*>(work.labels)[tile.index * kSliceThreads + threadIdx.x] =
        labels_of(slice, storage);
    labelled = {row.black & ~storage.too_small[slice.y], row.white & ~storage.too_small[slice.y]};
  }
  if (slice.x == 0) work.rows[tile.index * kTileSidePx + slice.y] = {row, labelled};
}

}  // namespace

void enqueue_label(const Launch& launch) { launch(label_tiles, launch.tile_grid, kSliceThreads); }

}  // namespace tagd::gpu
