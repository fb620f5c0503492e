#pragma once

#include <cstdint>

#include "kernels/work.cuh"

namespace tagd::gpu {

/// The slot of a blob pair, claimed if need be; null if the table is too full.
__device__ inline ClusterSlot* find_slot(const Work& work, unsigned long long blob_pair) {
  constexpr unsigned long long kGoldenRatio = 0x9e3779b97f4a7c15;
  constexpr int kMaxProbes = 128;
  const int bits = work.capacities.slot_bits;
  auto index = static_cast<std::uint32_t>(blob_pair * kGoldenRatio >> (64 - bits));
  for (int probe = 1; probe <= kMaxProbes; index += probe++) {
    ClusterSlot& slot = work.slots[index & ((1U << bits) - 1)];
    const unsigned long long held = atomicCAS(&slot.blob_pair, ClusterSlot::kNoPair, blob_pair);
    if (held == ClusterSlot::kNoPair || held == blob_pair) return &slot;
  }
  return nullptr;
}

/// ClusterSums::add, for many threads at once.
__device__ inline void add_atomically(ClusterSums& total, const ClusterSums& part) {
  atomicAdd(&total.cracks, part.cracks);
  atomicAdd(&total.gradient_x, part.gradient_x);
  atomicAdd(&total.gradient_y, part.gradient_y);
  atomicAdd(&total.flux, part.flux);
  atomicMin(&total.min_x, part.min_x);
  atomicMin(&total.min_y, part.min_y);
  atomicMax(&total.max_x, part.max_x);
  atomicMax(&total.max_y, part.max_y);
}

}  // namespace tagd::gpu
