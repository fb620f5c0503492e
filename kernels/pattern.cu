#include "detect/core/pattern_fit.h"
#include "kernels/stages.cuh"
#include "kernels/support/block_team.cuh"

namespace tagd::gpu {
namespace {

constexpr int kThreads = LeastSquares<kPatternTerms>::kBatchRows;
using Team = BlockTeam<kThreads, PatternSamples::kMaxCandidates>;

struct PatternStorage {
  PatternFitter fitter;
  Team::Storage team;
};
static_assert(sizeof(PatternStorage) <= 99 << 10,
              "the most that a block gets on every GPU since sm_80");

/// A block fits one find after another, unless another view found the same tag better. Each
/// looks at all finds, which stays cheap beside a fit up to some ten thousand of them.
__global__ void __launch_bounds__(kThreads) fit_patterns(const __grid_constant__ Work work) {
  extern __shared__ PatternStorage storage[];
  const Team team(storage->team);
  const int finds = lesser(work.tallies->counts.finds, work.capacities.finds);
  for (int index = static_cast<int>(blockIdx.x); index < finds;
       index += static_cast<int>(gridDim.x)) {
    const TagFind find = work.finds[index];
    bool superseded = false;
    TAGD_NO_UNROLL
    for (int other = static_cast<int>(threadIdx.x); other < finds; other += kThreads) {
      superseded = superseded || supersedes(work.finds[other], find);
    }
    if (threadIdx.x == 0) {
      work.host_finds[index] = find;
      work.fits[index].outcome = PatternFit::kSuperseded;
    }
    if (__syncthreads_or(superseded) != 0) continue;
    storage->fitter.fit(team, work.image, work.lens, work.codebooks[find.codebook], find,
                        work.fits[index]);
  }
}

}  // namespace

void enqueue_pattern(const Launch& launch) {
  if (launch.work.fits == nullptr) return;
  check(cudaFuncSetAttribute(fit_patterns, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             sizeof(PatternStorage)),
        "asking for shared memory");
  // Most finds are superseded at once. With a block for each, the GPU shares the rest out evenly.
  constexpr int kUsualFinds = 64;
  launch(fit_patterns, greater(launch.multiprocessors, kUsualFinds), kThreads,
         sizeof(PatternStorage));
}

}  // namespace tagd::gpu
