#include "kernels/stages.cuh"

namespace tagd::gpu {
namespace {

constexpr int kThreads = 128;

__device__ ClusterSlot& own_slot(const Work& work) {
  return work.slots[blockIdx.x * kThreads + threadIdx.x];
}

/// The cluster filter. It empties each slot that it has read.
__global__ void __launch_bounds__(kThreads) select_clusters(const __grid_constant__ Work work) {
  if (own_slot(work).blob_pair == ClusterSlot::kNoPair) return;
  const ClusterSlot slot = own_slot(work);
  own_slot(work) = {};
  if (!may_be_tag(slot.sums, work.polarities)) return;

  const int tile = static_cast<int>(static_cast<std::uint32_t>(slot.blob_pair) / kTileLabels);
  int view = 0;
  while (view + 1 < work.view_count && tile >= work.views[view + 1].first_tile) ++view;
  const int index = atomicAdd(&work.tallies->counts.candidates, 1);
  if (index < work.capacities.candidates)
    work.candidates[index] = {Outline(view, slot.sums), slot.lists};
}

__global__ void __launch_bounds__(kThreads) clear_slots(const __grid_constant__ Work work) {
  own_slot(work) = {};
}

int slot_blocks(const Work& work) { return (1 << work.capacities.slot_bits) / kThreads; }

}  // namespace

void enqueue_cluster(const Launch& launch) {
  launch(select_clusters, slot_blocks(launch.work), kThreads);
}

void enqueue_clear_slots(const Launch& launch) {
  launch(clear_slots, slot_blocks(launch.work), kThreads);
}

}  // namespace tagd::gpu
