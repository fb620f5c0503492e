#include <cub/block/block_scan.cuh>

#include "kernels/jpeg/work.cuh"

namespace tagd::jpeg {
namespace {

using TallyScan = cub::BlockScan<Tally, kWalkThreads, cub::BLOCK_SCAN_WARP_SCANS>;

struct Then {
  __device__ Tally operator()(const Tally& earlier, const Tally& later) const {
    return earlier.then(later);
  }
};

struct WalkStorage {
  alignas(16) Symbol lookup[kMaxLookupEntries];
  WalkState exits[kWalkThreads];
  TallyScan::TempStorage scan;
};

/// Most bits belong to luma's AC.
constexpr WalkState kGuess = {0, 1, 0};

__constant__ std::array<std::uint8_t, kBlockCoefficients> kPlaces = zigzag_places();

__device__ int groups_of(const PackedScan& scan) {
  return divide_up(scan.layout.pieces, kGroupPieces);
}

__device__ void load_lookup(const Tables& tables, Symbol* lookup) {
  constexpr int kEntriesPerLoad = sizeof(uint4) / sizeof(Symbol);
  for (int i = threadIdx.x; i < tables.entries / kEntriesPerLoad; i += blockDim.x) {
    reinterpret_cast<uint4*>(lookup)[i] = reinterpret_cast<const uint4*>(tables.lookup.data())[i];
  }
  __syncthreads();
}

/// Finds the state at the start of each piece of a group. Each round settles at least one more
/// piece, so there are at most kWalkThreads. With `entry`, the group's first state is known.
__device__ void settle_group(const Work& work, const PackedScan& scan, int group,
                             const WalkState* entry, WalkStorage& storage) {
  const int rank = static_cast<int>(threadIdx.x) - kRunUpPieces;
  const int piece = group * kGroupPieces + rank;
  const int first_rank = entry != nullptr || group == 0 ? 0 : -kRunUpPieces;
  const bool has_piece = rank >= first_rank && piece < scan.layout.pieces;
  const std::uint32_t starts = has_piece ? scan.facts[piece].starts_segment : 0;
  const bool follows = has_piece && starts == 0 && rank > first_rank;

  WalkState state = starts != 0 ? WalkState{} : entry != nullptr && rank == 0 ? *entry : kGuess;
  WalkState exit = {};
  Tally tally = {};
  bool must_walk = has_piece;
  do {
    if (must_walk) {
      tally = {0, 0, starts};
      storage.exits[threadIdx.x] = exit = walk_piece(scan, storage.lookup, piece, state, tally);
    }
    __syncthreads();
    must_walk = follows && storage.exits[threadIdx.x - 1] != state;
    if (must_walk) state = storage.exits[threadIdx.x - 1];
  } while (__syncthreads_or(must_walk) != 0);

  Tally before;
  Tally total;
  TallyScan(storage.scan)
      .ExclusiveScan(rank >= 0 ? tally : Tally{}, before, Tally{}, Then(), total);
  if (has_piece && rank >= 0) work.starts[piece] = {state, before};
  if (rank == 0) work.groups[group].entry = state;
  if (rank == kGroupPieces - 1) {
    work.groups[group].exit = exit;
    work.groups[group].own = total;
  }
  __syncthreads();
}

__global__ void __launch_bounds__(kWalkThreads) settle_groups(const __grid_constant__ Work work) {
  __shared__ WalkStorage storage;
  if (blockIdx.x == 0 && threadIdx.x == 0) work.verdict->start_ns = gpu_time_ns();
  const PackedScan scan(work.packed);
  if (static_cast<int>(blockIdx.x) >= groups_of(scan)) return;
  load_lookup(*work.tables, storage.lookup);
  settle_group(work, scan, static_cast<int>(blockIdx.x), nullptr, storage);
}

__device__ bool is_out_of_step(const Work& work, const PackedScan& scan, int group) {
  return scan.facts[group * kGroupPieces].starts_segment == 0 &&
         work.groups[group].entry != work.groups[group - 1].exit;
}

/// One block. It settles again, one after another, the groups whose run-up was too short, as in a
/// flat picture whose bits repeat. At worst that walks the scan from end to end, once.
__global__ void __launch_bounds__(kWalkThreads) join_groups(const __grid_constant__ Work work) {
  __shared__ WalkStorage storage;
  const PackedScan scan(work.packed);
  const int groups = groups_of(scan);
  bool has_bad_seam = false;
  for (int group = 1 + threadIdx.x; group < groups; group += kWalkThreads) {
    has_bad_seam = has_bad_seam || is_out_of_step(work, scan, group);
  }
  if (__syncthreads_or(has_bad_seam) != 0) {
    load_lookup(*work.tables, storage.lookup);
    for (int group = 1; group < groups; ++group) {
      if (is_out_of_step(work, scan, group))
        settle_group(work, scan, group, &work.groups[group - 1].exit, storage);
    }
  }

  Tally so_far = {};
  for (int first = 0; first < groups; first += kWalkThreads) {
    const int group = first + static_cast<int>(threadIdx.x);
    Tally before;
    Tally total;
    TallyScan(storage.scan)
        .ExclusiveScan(group < groups ? work.groups[group].own : Tally{}, before, so_far, Then(),
                       total);
    if (group < groups) work.groups[group].before = before;
    so_far = so_far.then(total);
    __syncthreads();
  }
}

__global__ void __launch_bounds__(kGroupPieces)
    write_coefficients(const __grid_constant__ Work work) {
  __shared__ __align__(16) Symbol lookup[kMaxLookupEntries];
  __shared__ std::uint8_t places[kBlockCoefficients];
  const PackedScan scan(work.packed);
  if (static_cast<int>(blockIdx.x) >= groups_of(scan)) return;
  if (threadIdx.x < kBlockCoefficients) places[threadIdx.x] = kPlaces[threadIdx.x];
  load_lookup(*work.tables, lookup);

  const int piece = static_cast<int>(blockIdx.x * kGroupPieces + threadIdx.x);
  if (piece >= scan.layout.pieces) return;
  const PieceStart start = work.starts[piece];
  CoefficientWriter writer(scan, piece, work.groups[blockIdx.x].before.then(start.before), places,
                           work.coefficients);
  walk_piece(scan, lookup, piece, start.state, writer);
  if (writer.is_damaged()) work.verdict->is_damaged = 1;
}

}  // namespace

void enqueue_walks(const Work& work, cudaStream_t stream) {
  const dim3 groups(work.most_groups);
  gpu::launch(settle_groups, {groups, kWalkThreads}, stream, work);
  gpu::launch(join_groups, {1, kWalkThreads}, stream, work);
  gpu::launch(write_coefficients, {groups, kGroupPieces}, stream, work);
}

}  // namespace tagd::jpeg
