#include "detect/core/decode.h"
#include "kernels/stages.cuh"
#include "kernels/support/warp_team.cuh"

namespace tagd::gpu {
namespace {

/// A warp tries one quad after another, against each family.
__global__ void __launch_bounds__(kWarpThreads) decode_quads(const __grid_constant__ Work work) {
  __shared__ CellReader reader;
  const WarpTeam team;
  const int quads = work.tallies->counts.quads;
  for (int index = static_cast<int>(blockIdx.x); index < quads;
       index += static_cast<int>(gridDim.x)) {
    const Quad quad = work.quads[index];
    for (int book = 0; book < work.codebook_count; ++book) {
      TagFind find;
      const bool found = decode_quad(team, reader, work.image, quad, work.views[quad.view].view,
                                     work.codebooks[book], find);
      if (!found || team.lane != 0) continue;
      const int slot = atomicAdd(&work.tallies->counts.finds, 1);
      if (slot < work.capacities.finds) work.finds[slot] = find;
    }
  }
}

}  // namespace

void enqueue_decode(const Launch& launch) { launch(decode_quads, launch.warp_grid, kWarpThreads); }

}  // namespace tagd::gpu
