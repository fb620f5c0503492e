#include "kernels/cluster_table.cuh"
#include "kernels/forest.cuh"
#include "kernels/stages.cuh"

namespace tagd::gpu {
namespace {

constexpr int kThreads = 128;

/// The roots of the two blobs between which a part lies, the smaller first.
__device__ unsigned long long blob_pair_of(const Work& work, const ClusterPart& part) {
  const TiledView& view = work.views[part.view];
  const Crack crack = part.any_site.crack(part.tile_column, part.tile_row);
  const std::uint32_t node = work.node_at(view.pixel_index(crack.x, crack.y));
  const std::uint32_t next_node = work.node_at(view.pixel_index(crack.next_x(), crack.next_y()));
  const Forest forest{work.parents};
  const unsigned long long a = forest.root(node);
  const unsigned long long b = forest.root(next_node);
  return min(a, b) << 32 | max(a, b);
}

/// Adds each part to its cluster's sums, and to one of its lists.
__global__ void __launch_bounds__(kThreads) file_parts(const __grid_constant__ Work work) {
  const int parts = lesser(work.tallies->counts.parts, work.capacities.parts);
  for (int index = static_cast<int>(blockIdx.x * kThreads + threadIdx.x); index < parts;
       index += static_cast<int>(gridDim.x * kThreads)) {
    const ClusterPart part = work.parts[index];
    const PartSums own = work.part_sums[index];
    ClusterSlot* slot = find_slot(work, blob_pair_of(work, part));
    if (slot == nullptr) {
      atomicAdd(&work.tallies->counts.parts_without_slot, 1);
      continue;
    }
    add_atomically(slot->sums, own.sums);
    work.parts[index].next =
        atomicExch(&slot->lists[(part.tile_column + part.tile_row * 3U) % kPartLists], index);
  }
}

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
  launch(file_parts, divide_up(launch.work.capacities.parts, 4 * kThreads), kThreads);
  launch(select_clusters, slot_blocks(launch.work), kThreads);
}

void enqueue_clear_slots(const Launch& launch) {
  launch(clear_slots, slot_blocks(launch.work), kThreads);
}

}  // namespace tagd::gpu
