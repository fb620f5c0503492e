#pragma once

#include <bit>
#include <cstdint>

// Marks arithmetic that both back ends run. It is built without fused multiply-adds or fast math,
// and what threads sum is integer or in a fixed order, so the two give the same bits.
#ifdef __CUDACC__
#define TAGD_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define TAGD_HOST_DEVICE inline
#endif

#if defined(__CUDA_ARCH__) || defined(__clang__)
#define TAGD_UNROLL _Pragma("unroll")
#define TAGD_NO_UNROLL _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define TAGD_UNROLL
#define TAGD_NO_UNROLL
#else
#define TAGD_UNROLL _Pragma("GCC unroll 32")
#define TAGD_NO_UNROLL
#endif

namespace tagd {

// By value, unlike the standard library's: device code cannot bind a reference to a constant.
template <typename T>
TAGD_HOST_DEVICE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <typename T>
TAGD_HOST_DEVICE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

/// NaN gives `low`.
template <typename T>
TAGD_HOST_DEVICE constexpr T clamped(T value, T low, T high) {
  return lesser(greater(low, value), high);
}

template <typename T>
TAGD_HOST_DEVICE constexpr T squared(T value) {
  return value * value;
}

/// As &&, but it makes no branch.
template <typename... Bools>
TAGD_HOST_DEVICE constexpr bool all_of(Bools... conditions) {
  return (static_cast<int>(conditions) & ...) != 0;
}

/// For values that are not negative.
TAGD_HOST_DEVICE constexpr int divide_up(int value, int divisor) {
  return (value + divisor - 1) / divisor;
}

/// The nearest integer, for a value that fits.
TAGD_HOST_DEVICE int rounded(float value) {
  return static_cast<int>(value + (value < 0 ? -0.5F : 0.5F));
}

TAGD_HOST_DEVICE int count_bits(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return std::popcount(word);
#endif
}

/// 64 for a word of zeros.
TAGD_HOST_DEVICE int lowest_bit(std::uint64_t word) { return count_bits(~word & (word - 1)); }

/// -1 for a word of zeros.
TAGD_HOST_DEVICE int highest_bit(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return 63 - __clzll(static_cast<long long>(word));
#else
  return 63 - std::countl_zero(word);
#endif
}

}  // namespace tagd
