#include "kernels/order.cuh"
#include "kernels/stages.cuh"
#include "kernels/support/warp_team.cuh"

namespace tagd::gpu {
namespace {

/// A warp orders and fits one candidate after another.
__global__ void __launch_bounds__(kWarpThreads) fit_quads(const __grid_constant__ Work work) {
  __shared__ PointOrderer orderer;
  const WarpTeam team;
  const int candidates = lesser(work.tallies->counts.candidates, work.capacities.candidates);
  for (int index = static_cast<int>(blockIdx.x); index < candidates;
       index += static_cast<int>(gridDim.x)) {
    const Candidate& candidate = work.candidates[index];
    const Outline outline = candidate.outline;
    const int count = orderer.order(team, work, candidate);
    if (work.ordered != nullptr) {
      OrderedPoints& trace = work.ordered[index];
      team.for_each(1, [&](int) { trace.count = count; });
      team.for_each(count, [&](int i) { trace.points[i] = orderer.points()[i]; });
    }
    Quad quad;
    const QuadFitter fitter(team, orderer.points(), count, outline);
    if (fitter.fit(work.views[outline.view].view, quad) && team.lane == 0) {
      work.quads[atomicAdd(&work.tallies->counts.quads, 1)] = quad;
    }
  }
}

}  // namespace

void enqueue_fit(const Launch& launch) { launch(fit_quads, launch.warp_grid, kWarpThreads); }

}  // namespace tagd::gpu
