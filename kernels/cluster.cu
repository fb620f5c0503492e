#include "kernels/cluster_table.cuh"
#include "kernels/forest.cuh"
#include "kernels/stages.cuh"

namespace tagd::gpu {
namespace {

constexpr int kClusterThreads = 128;

/// The roots of the two blobs between which a part lies, the smaller first.
__device__ unsigned long long blob_pair_of(const Work& work, const ClusterPart& part) {
  const TiledView& view = work.views[part.view];
  const Crack crack = part.any_site.crack(part.tile_column, part.tile_row);
  std::uint32_t a = work.node_at(view.pixel_index(crack.x, crack.y));
  std::uint32_t b = work.node_at(view.pixel_index(crack.next_x(), crack.next_y()));
  Forest{work.parents}.climb(a, b);
  return std::uint64_t{min(a, b)} << 32 | max(a, b);
}

template <typename Body>
__device__ void for_each_part(const Work& work, Body body) {
  const int parts = lesser(work.tallies->counts.parts, work.capacities.parts);
  for (int index = static_cast<int>(blockIdx.x * kClusterThreads + threadIdx.x); index < parts;
       index += static_cast<int>(gridDim.x * kClusterThreads)) {
    body(index);
  }
}

/// Adds each part to its cluster's sums, and to one of its lists.
__global__ void __launch_bounds__(kClusterThreads) file_parts(const __grid_constant__ Work work) {
  for_each_part(work, [&](int index) {
    const ClusterPart part = work.parts[index];
    const PartSums own = work.part_sums[index];
    const FoundSlot found = find_slot(work, blob_pair_of(work, part));
    work.claimed_slots[index] = found.is_new ? found.index : kNoSlot;
    if (found.index == kNoSlot) {
      atomicAdd(&work.tallies->counts.parts_without_slot, 1);
      return;
    }
    ClusterSlot& slot = work.slots[found.index];
    work.parts[index].next =
        atomicExch(&slot.lists[(part.tile_column + part.tile_row * 3U) % kPartLists], index);
    add_atomically(slot.sums, own.sums);
  });
}

/// Adds to a list whose length is counted beyond its capacity.
template <typename Entry>
__device__ void append(Entry* list, int& count, int capacity, const Entry& entry) {
  const int index = atomicAdd(&count, 1);
  if (index < capacity) list[index] = entry;
}

/// The cluster filter. It empties each slot that it has read.
template <bool kListsSuspects>
__global__ void __launch_bounds__(kClusterThreads)
    select_clusters(const __grid_constant__ Work work) {
  for_each_part(work, [&](int part) {
    const int claimed = work.claimed_slots[part];
    if (claimed == kNoSlot) return;
    const int view = work.parts[part].view;
    const ClusterSlot slot = take(work.slots[claimed]);
    Counts& counts = work.tallies->counts;
    if (may_be_tag(slot.sums, work.polarities))
      append(work.candidates, counts.candidates, work.capacities.candidates,
             {Outline(view, slot.sums), slot.lists});
    second_look::Suspect suspect{};
    if (kListsSuspects && is_suspect(work.image, slot.sums, work.views[view].view, suspect))
      append(work.suspects, counts.suspects, work.capacities.suspects, suspect);
  });
}

__global__ void __launch_bounds__(kClusterThreads) clear_slots(const __grid_constant__ Work work) {
  work.slots[blockIdx.x * kClusterThreads + threadIdx.x] = {};
}

}  // namespace

void enqueue_cluster(const Launch& launch) {
  const int blocks = divide_up(launch.work.capacities.parts, 4 * kClusterThreads);
  launch(file_parts, blocks, kClusterThreads);
  launch(launch.work.suspects != nullptr ? select_clusters<true> : select_clusters<false>, blocks,
         kClusterThreads);
}

void enqueue_clear_slots(const Launch& launch) {
  launch(clear_slots, (1 << launch.work.capacities.slot_bits) / kClusterThreads, kClusterThreads);
}

}  // namespace tagd::gpu
