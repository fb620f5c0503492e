#pragma once

#include "core/host_device.h"

namespace tagd::gpu {

inline constexpr int kWarpThreads = 32;
inline constexpr unsigned kWholeWarp = ~0U;

/// A warp with SoloTeam's contract. The reductions need compute capability 8.0.
struct WarpTeam {
  int lane = static_cast<int>(threadIdx.x % kWarpThreads);

  template <typename Body>
  __device__ void for_each(int count, Body body) const {
    __syncwarp();
    for (int i = lane; i < count; i += kWarpThreads) body(i);
    __syncwarp();
  }

  template <typename Body>
  __device__ void for_each_alike(int count, Body body) const {
    for_each(count, body);
  }

  template <typename T>
  __device__ T sum(T value) const {
    if constexpr (sizeof(T) == 4) {
      return __reduce_add_sync(kWholeWarp, value);
    } else {
      for (int step = 1; step < kWarpThreads; step *= 2)
        value += __shfl_xor_sync(kWholeWarp, value, step);
      return value;
    }
  }

  template <typename T>
  __device__ T least(T value) const {
    return __reduce_min_sync(kWholeWarp, value);
  }

  template <typename T>
  __device__ T most(T value) const {
    return __reduce_max_sync(kWholeWarp, value);
  }
};

}  // namespace tagd::gpu
