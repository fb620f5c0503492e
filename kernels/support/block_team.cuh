#pragma once

#include <cstdint>

#include "kernels/support/warp_team.cuh"

namespace tagd::gpu {

/// A block of kThreads with SoloTeam's contract, for counts up to kMaxSelect in `select`.
template <int kThreads, int kMaxSelect>
class BlockTeam {
  static constexpr int kWarps = kThreads / kWarpThreads;
  static constexpr int kWords = divide_up(kMaxSelect, kWarpThreads);

 public:
  using Floats = float;

  struct Storage {
    int warp_sums[kWarps];
    std::uint32_t chosen[kWords];
  };

  __device__ explicit BlockTeam(Storage& storage) : storage_(storage) {}

  template <typename Body>
  __device__ void for_each(int count, Body body) const {
    __syncthreads();
    TAGD_NO_UNROLL
    for (int i = rank_; i < count; i += kThreads) body(i);
    __syncthreads();
  }

  template <typename Body>
  __device__ void for_each_alike(int count, Body body) const {
    for_each(count, body);
  }

  template <int kSide, typename Body>
  __device__ void for_square(Body body) const {
    static_assert(kSide * kSide <= kThreads);
    if (rank_ < kSide * kSide) body(rank_ / kSide, rank_ % kSide);
    __syncthreads();
  }

  template <typename Keep>
  __device__ int select(int count, int most, std::uint16_t* kept, Keep keep) const {
    const int words = divide_up(count, kWarpThreads);
    for_each(words * kWarpThreads, [&](int i) {
      const std::uint32_t word = __ballot_sync(kWholeWarp, i < count && keep(i));
      if (warp_.lane == 0) storage_.chosen[i / kWarpThreads] = word;
    });
    // Each thread lists the choices in a few words, after those of the threads before it.
    const int share = divide_up(words, kThreads);
    const int end = lesser((rank_ + 1) * share, words);
    int own = 0;
    TAGD_NO_UNROLL
    for (int i = rank_ * share; i < end; ++i) own += __popc(storage_.chosen[i]);
    int slot = own;
    for (int step = 1; step < kWarpThreads; step *= 2) {
      const int earlier = __shfl_up_sync(kWholeWarp, slot, step);
      if (warp_.lane >= step) slot += earlier;
    }
    const int total = sum(own);
    slot += sum_of_warps(rank_ / kWarpThreads) - own;
    for (int i = rank_ * share; i < end; ++i) {
      for (std::uint32_t word = storage_.chosen[i]; word != 0 && slot < most; word &= word - 1) {
        kept[slot++] =
            static_cast<std::uint16_t>(i * kWarpThreads + __ffs(static_cast<int>(word)) - 1);
      }
    }
    __syncthreads();
    return lesser(total, most);
  }

  template <typename T>
  __device__ void add_to(T& total, T value) const {
    atomicAdd(&total, value);
  }

  __device__ int sum(int value) const {
    const int warp_sum = warp_.sum(value);
    __syncthreads();
    if (warp_.lane == 0) storage_.warp_sums[rank_ / kWarpThreads] = warp_sum;
    __syncthreads();
    return sum_of_warps(kWarps);
  }

 private:
  /// The share that the first `warps` had in the last sum.
  __device__ int sum_of_warps(int warps) const {
    return warp_.sum(warp_.lane < warps ? storage_.warp_sums[warp_.lane] : 0);
  }

  Storage& storage_;
  WarpTeam warp_;
  int rank_ = static_cast<int>(threadIdx.x);
};

}  // namespace tagd::gpu
