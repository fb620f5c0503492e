#pragma once

#include <array>
#include <cstdint>

#include "kernels/support/warp_team.cuh"

namespace tagd::gpu {

/// A block of kThreads with SoloTeam's contract, for counts up to kMaxSelect in `select`.
template <int kThreads, int kMaxSelect>
class BlockTeam {
  static constexpr int kWarps = kThreads / kWarpThreads;
  static constexpr int kWords = divide_up(kMaxSelect, kWarpThreads);

  static constexpr int kMaxSums = 6;

 public:
  using Floats = float;

  struct Storage {
    int by_warp[kMaxSums][kWarps];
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

  template <typename Body>
  __device__ void for_grid(int rows, int columns, Body body) const {
    for_each(rows * columns, [&](int i) { visit_grid(i, columns, body); });
  }

  template <int kSide, typename Body>
  __device__ void for_square(Body body) const {
    static_assert(kSide * kSide <= kThreads);
    if (rank_ < kSide * kSide) body(rank_ / kSide, rank_ % kSide);
    __syncthreads();
  }

  template <typename Body>
  __device__ void split(int count, Body body) const {
    __syncthreads();
    TAGD_NO_UNROLL
    for (int i = rank_ / kWarpThreads; i < count; i += kWarps) body(warp_, i);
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
    const int words_each = divide_up(words, kThreads);
    const int end = lesser((rank_ + 1) * words_each, words);
    int own = 0;
    TAGD_NO_UNROLL
    for (int i = rank_ * words_each; i < end; ++i) own += __popc(storage_.chosen[i]);
    int slot = own;
    for (int step = 1; step < kWarpThreads; step *= 2) {
      const int earlier = __shfl_up_sync(kWholeWarp, slot, step);
      if (warp_.lane >= step) slot += earlier;
    }
    const int total = sum(own);
    slot += sum_of_warps(0, rank_ / kWarpThreads) - own;
    for (int i = rank_ * words_each; i < end; ++i) {
      for (std::uint32_t word = storage_.chosen[i]; word != 0 && slot < most; word &= word - 1) {
        kept[slot++] =
            static_cast<std::uint16_t>(i * kWarpThreads + __ffs(static_cast<int>(word)) - 1);
      }
    }
    __syncthreads();
    return lesser(total, most);
  }

  /// Bit i tells whether levels[i] < limit, for 64 bytes that start at a word.
  __device__ static std::uint64_t bits_below(const std::uint8_t* levels, int limit) {
    constexpr std::uint32_t kOnes = 0x01010101;
    constexpr std::uint32_t kGather = 0x10204080;  // Each byte's lowest bit, to the top four.
    std::uint64_t bits = 0;
    TAGD_UNROLL
    for (int at = 0; at < 64; at += 4) {
      const std::uint32_t below =
          __vsetltu4(*reinterpret_cast<const std::uint32_t*>(levels + at), kOnes * limit);
      bits |= std::uint64_t{below * kGather >> 28} << at;
    }
    return bits;
  }

  template <typename T>
  __device__ T add_to(T& total, T value) const {
    return atomicAdd(&total, value);
  }

  template <std::size_t kCount>
  __device__ std::array<int, kCount> sums(std::array<int, kCount> values) const {
    static_assert(kCount <= kMaxSums);
    share(warp_.sums(values));
    TAGD_UNROLL
    for (int i = 0; i < static_cast<int>(kCount); ++i) values[i] = sum_of_warps(i, kWarps);
    return values;
  }

  __device__ int sum(int value) const { return sums(std::array{value})[0]; }

  /// For words in which no two members have set the same bit.
  __device__ std::uint64_t sum(std::uint64_t bits) const {
    return same_bits<std::uint64_t>(sums(same_bits<std::array<int, 2>>(bits)));
  }

  template <typename T>
  __device__ T least(T value) const {
    return warp_.least(from_each_warp(warp_.least(value)));
  }

  template <typename T>
  __device__ T most(T value) const {
    return warp_.most(from_each_warp(warp_.most(value)));
  }

 private:
  template <std::size_t kCount>
  __device__ void share(const std::array<int, kCount>& of_warp) const {
    __syncthreads();
    TAGD_UNROLL
    for (int i = 0; i < static_cast<int>(kCount); ++i) {
      if (warp_.lane == 0) storage_.by_warp[i][rank_ / kWarpThreads] = of_warp[i];
    }
    __syncthreads();
  }

  /// Gives every warp's value to one or more lanes of each.
  template <typename T>
  __device__ T from_each_warp(T of_warp) const {
    share(std::array{same_bits<int>(of_warp)});
    return same_bits<T>(storage_.by_warp[0][warp_.lane % kWarps]);
  }

  /// What the first `warps` added to the last of the sums with that index.
  __device__ int sum_of_warps(int index, int warps) const {
    return warp_.sum(warp_.lane < warps ? storage_.by_warp[index][warp_.lane] : 0);
  }

  Storage& storage_;
  WarpTeam warp_;
  int rank_ = static_cast<int>(threadIdx.x);
};

}  // namespace tagd::gpu
