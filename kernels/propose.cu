#include <span>

#include "detect/second_look/grid_proposer.h"
#include "detect/second_look/lineup.h"
#include "detect/second_look/shortlist.h"
#include "kernels/stages.cuh"
#include "kernels/support/block_team.cuh"

namespace tagd::gpu {
namespace {

using second_look::BlobProposer;
using second_look::GridProposer;
using second_look::Suspect;

constexpr int kAcquitThreads = 64;
constexpr int kChooseThreads = 512;
constexpr int kShortlistThreads = 1024;
constexpr int kGridThreads = 512;
constexpr int kBlobThreads = second_look::BlobFinder::kThresholds * kWarpThreads;

__device__ std::span<Suspect> suspects_of(const Work& work) {
  const std::size_t count = lesser(work.tallies->counts.suspects, work.capacities.suspects);
  return {work.suspects, count};
}

/// For the codebook of this block's row.
__device__ Suspect lined_up(const Work& work, int index) {
  return work.codebooks[blockIdx.y].allows_second_look() ? (*work.lineup)[index] : Suspect{};
}

__global__ void __launch_bounds__(kAcquitThreads) acquit_found(const __grid_constant__ Work work) {
  const std::span<Suspect> suspects = suspects_of(work);
  for (unsigned i = blockIdx.x * kAcquitThreads + threadIdx.x; i < suspects.size();
       i += gridDim.x * kAcquitThreads)
    acquit_if_found(suspects[i], work.index);
}

/// One block for the large suspects, and one for the small.
__global__ void __launch_bounds__(kChooseThreads, 1)
    choose_suspects(const __grid_constant__ Work work) {
  using Team = BlockTeam<kChooseThreads, second_look::LineupChooser::kPoolSize>;
  __shared__ Team::Storage storage;
  __shared__ second_look::LineupChooser chooser;
  chooser.choose(Team(storage), suspects_of(work), blockIdx.x == 0, *work.lineup);
}

/// A block for each suspect and codebook. They are small, so that many share a multiprocessor.
__global__ void __launch_bounds__(kBlobThreads, 4)
    propose_blobs(const __grid_constant__ Work work) {
  using Team = BlockTeam<kBlobThreads, 1>;
  __shared__ Team::Storage storage;
  __shared__ BlobProposer proposer;
  proposer.propose(Team(storage), work.image, work.codebooks[blockIdx.y],
                   lined_up(work, static_cast<int>(blockIdx.x)),
                   work.proposals[blockIdx.y].in_frame[blockIdx.x]);
}

using GridTeam = BlockTeam<kGridThreads, squared(second_look::Crop::kStride)>;

struct GridStorage {
  GridProposer proposer;
  GridTeam::Storage team;
};
static_assert(sizeof(GridStorage) <= kMaxSharedBytes);

/// A block for each errand and codebook.
__global__ void __launch_bounds__(kGridThreads, 1)
    propose_grids(const __grid_constant__ Work work) {
  extern __shared__ GridStorage grid_storage[];
  const auto errand = static_cast<int>(blockIdx.x);
  grid_storage->proposer.propose(
      GridTeam(grid_storage->team), work.image, work.codebooks[blockIdx.y],
      lined_up(work, GridProposer::suspect_of(errand)), errand, work.proposals[blockIdx.y]);
}

/// A block for each codebook.
__global__ void __launch_bounds__(kShortlistThreads, 1)
    make_shortlists(const __grid_constant__ Work work) {
  using Team = BlockTeam<kShortlistThreads, second_look::Shortlister::kCapacity>;
  __shared__ Team::Storage storage;
  __shared__ second_look::Shortlister shortlister;
  shortlister.make(Team(storage), work.proposals[blockIdx.x], work.index,
                   work.shortlists[blockIdx.x]);
}

}  // namespace

void enqueue_proposals(const Launch& launch) {
  const int books = launch.work.codebook_count;
  launch(acquit_found, greater(launch.multiprocessors, 64), kAcquitThreads);
  launch(choose_suspects, 2, kChooseThreads);
  const Launch aside = launch.forked(1);
  launch(propose_grids, dim3(GridProposer::kErrands, books), kGridThreads, sizeof(GridStorage));
  aside(propose_blobs, dim3(second_look::kLineupSize, books), kBlobThreads);
  launch.join(1);
  launch(make_shortlists, books, kShortlistThreads);
}

}  // namespace tagd::gpu
