#pragma once

#include <array>

#include "detect/core/fast_math.h"
#include "detect/core/host_device.h"

namespace tagd::gpu {

inline constexpr int kWarpThreads = 32;
inline constexpr unsigned kWholeWarp = ~0U;

/// Calls body(row, column). The division is in float, which is quicker, and exact for small grids.
template <typename Body>
__device__ void visit_grid(int index, int columns, Body body) {
  const int row =
      static_cast<int>(__fdividef(static_cast<float>(index) + 0.5F, static_cast<float>(columns)));
  body(row, index - row * columns);
}

/// kLanes neighbouring lanes of a warp, with SoloTeam's contract. The reductions need sm_80.
template <int kLanes>
struct LaneTeam {
  int lane = static_cast<int>(threadIdx.x % kLanes);
  unsigned members = kWholeWarp >> (kWarpThreads - kLanes)
                                       << (threadIdx.x % kWarpThreads / kLanes * kLanes);

  template <typename Body>
  __device__ void for_each(int count, Body body) const {
    __syncwarp(members);
    // A warp runs this code about once, so fetching more of it costs more than a loop does.
    TAGD_NO_UNROLL
    for (int i = lane; i < count; i += kLanes) body(i);
    __syncwarp(members);
  }

  /// Four at a time, so that their loads wait together.
  template <typename Body>
  __device__ void for_each_alike(int count, Body body) const {
    constexpr int kTogether = 4;
    __syncwarp(members);
    TAGD_NO_UNROLL
    for (int first = lane; first < count; first += kTogether * kLanes) {
      TAGD_UNROLL
      for (int i = 0; i < kTogether; ++i) {
        if (first + i * kLanes < count) body(first + i * kLanes);
      }
    }
    __syncwarp(members);
  }

  template <typename Body>
  __device__ void for_grid(int rows, int columns, Body body) const {
    for_each(rows * columns, [&](int i) { visit_grid(i, columns, body); });
  }

  template <typename Body>
  __device__ auto for_four(Body body) const {
    constexpr int kQuarter = kLanes / 4;
    const auto own = body(LaneTeam<kQuarter>(), lane / kQuarter);
    using Result = std::remove_const_t<decltype(own)>;
    using Words = std::array<int, sizeof(Result) / sizeof(int)>;
    std::array<Result, 4> results;
    for (int i = 0; i < 4; ++i) {
      Words words = same_bits<Words>(own);
      for (int& word : words) word = __shfl_sync(members, word, i * kQuarter, kLanes);
      results[i] = same_bits<Result>(words);
    }
    return results;
  }

  template <typename T>
  __device__ T sum(T value) const {
    if constexpr (sizeof(T) == 4 && kLanes == kWarpThreads) {
      return __reduce_add_sync(members, value);
    } else {
      for (int step = 1; step < kLanes; step *= 2) value += __shfl_xor_sync(members, value, step);
      return value;
    }
  }

  template <std::size_t kCount>
  __device__ std::array<int, kCount> sums(std::array<int, kCount> values) const {
    for (int& value : values) value = sum(value);
    return values;
  }

  template <typename T>
  __device__ T least(T value) const {
    return __reduce_min_sync(members, value);
  }

  template <typename T>
  __device__ T most(T value) const {
    return __reduce_max_sync(members, value);
  }
};

using WarpTeam = LaneTeam<kWarpThreads>;

}  // namespace tagd::gpu
