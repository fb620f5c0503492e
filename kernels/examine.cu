#include "detect/core/decode.h"
#include "kernels/order.cuh"
#include "kernels/stages.cuh"
#include "kernels/support/warp_team.cuh"

namespace tagd::gpu {
namespace {

union ExamineStorage {
  PointOrderer orderer;
  CellReader reader;
};

__device__ bool order_and_fit(const WarpTeam& team, const Work& work, int index,
                              PointOrderer& orderer, Quad& quad) {
  const Candidate& candidate = work.candidates[index];
  const Outline outline = candidate.outline;
  const int count = orderer.order(team, work, candidate);
  const bool fits =
      QuadFitter(team, orderer.points(), count, outline).fit(work.views[outline.view].view, quad);
  if (work.traces != nullptr) {
    CandidateTrace& trace = work.traces[index];
    team.for_each(count, [&](int i) { trace.points[i] = orderer.points()[i]; });
    team.for_each(1, [&](int) {
      trace.count = count;
      trace.fits = fits;
      if (fits) trace.quad = quad;
    });
  }
  return fits;
}

__device__ void decode(const WarpTeam& team, const Work& work, const Quad& quad,
                       CellReader& reader) {
  for (int book = 0; book < work.codebook_count; ++book) {
    TagFind find;
    const bool found = decode_quad(team, reader, work.image, quad, work.views[quad.view].view,
                                   work.codebooks[book], work.fits == nullptr, find);
    if (!found || team.lane != 0) continue;
    const int slot = atomicAdd(&work.tallies->counts.finds, 1);
    if (slot >= work.capacities.finds) continue;
    work.finds[slot] = find;
    if (work.index.heads != nullptr)
      work.index.nexts[slot] = atomicExch(&work.index.head_for(find), slot + 1);
  }
}

/// A warp takes one candidate after another all the way to a tag, so that no quad waits for the
/// slowest outline.
__global__ void __launch_bounds__(kWarpThreads, 1)
    examine_candidates(const __grid_constant__ Work work) {
  __shared__ ExamineStorage storage;
  const WarpTeam team;
  const int candidates = lesser(work.tallies->counts.candidates, work.capacities.candidates);
  for (int index = static_cast<int>(blockIdx.x); index < candidates;
       index += static_cast<int>(gridDim.x)) {
    Quad quad;
    if (order_and_fit(team, work, index, storage.orderer, quad))
      decode(team, work, quad, storage.reader);
  }
}

}  // namespace

void enqueue_examine(const Launch& launch) {
  launch(examine_candidates, launch.warp_grid, kWarpThreads);
}

}  // namespace tagd::gpu
