#pragma once

#include <cstdint>
#include <utility>

#include "kernels/work.cuh"

namespace tagd::gpu {

struct FoundSlot {
  int index;  ///< kNoSlot if the table is too full.
  bool is_new;
};

/// The slot of a blob pair, claimed if need be.
__device__ inline FoundSlot find_slot(const Work& work, unsigned long long blob_pair) {
  constexpr unsigned long long kGoldenRatio = 0x9e3779b97f4a7c15;
  constexpr int kMaxProbes = 128;
  const int bits = work.capacities.slot_bits;
  auto index = static_cast<std::uint32_t>(blob_pair * kGoldenRatio >> (64 - bits));
  for (int probe = 1; probe <= kMaxProbes; index += probe++) {
    const int slot = static_cast<int>(index & ((1U << bits) - 1));
    const unsigned long long held =
        atomicCAS(&work.slots[slot].blob_pair, ClusterSlot::kNoPair, blob_pair);
    if (held == ClusterSlot::kNoPair || held == blob_pair) return {slot, held != blob_pair};
  }
  return {kNoSlot, false};
}

/// Leaves the slot empty. It moves whole vectors, since each access is a transaction of its own.
__device__ inline ClusterSlot take(ClusterSlot& slot) {
  using Vectors = std::array<uint4, sizeof(ClusterSlot) / sizeof(uint4)>;
  Vectors held = __builtin_bit_cast(Vectors, ClusterSlot{});
  for (std::size_t i = 0; i < held.size(); ++i)
    held[i] = std::exchange(reinterpret_cast<uint4*>(&slot)[i], held[i]);
  return __builtin_bit_cast(ClusterSlot, held);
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
