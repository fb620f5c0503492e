#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "detect/core/team.h"

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

// The CPU back end's loops are plain ones that the compiler vectorises. Here is what it cannot do
// by itself: choose the instruction set at run time, and pack comparisons into bits.
namespace tagd::cpu {

using Bytes16 = std::uint8_t __attribute__((vector_size(16)));

/// Bit i tells whether lane i is 255; the others must be 0.
inline std::uint64_t lane_bits(Bytes16 lanes) {
#if defined(__SSE2__)
  return static_cast<std::uint16_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(lanes)));
#elif defined(__aarch64__)
  const uint8x16_t bits = lanes & Bytes16{1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  return vaddv_u8(vget_low_u8(bits)) | vaddv_u8(vget_high_u8(bits)) << 8;
#else
  std::uint64_t bits = 0;
  for (int i = 0; i < 16; ++i) bits |= (lanes[i] & 1U) << i;
  return bits;
#endif
}

/// Bit i tells whether a[i] > b[i], for 64 bytes.
inline std::uint64_t greater_bits(const std::uint8_t* a, const std::uint8_t* b) {
  std::uint64_t bits = 0;
  for (int at = 0; at < 64; at += 16) {
    Bytes16 left;
    Bytes16 right;
    std::memcpy(&left, a + at, sizeof left);
    std::memcpy(&right, b + at, sizeof right);
    bits |= lane_bits(reinterpret_cast<Bytes16>(left <= right)) << at;
  }
  return ~bits;
}

struct SimdTeam : SoloTeam {
  /// Bit i tells whether levels[i] < limit, for 64 bytes.
  static std::uint64_t bits_below(const std::uint8_t* levels, int limit) {
    std::array<std::uint8_t, 64> limits;
    limits.fill(static_cast<std::uint8_t>(limit));
    return greater_bits(limits.data(), levels);
  }
};

struct NarrowTeam : SimdTeam {
  using Floats = float __attribute__((vector_size(16)));
};

#if defined(__x86_64__)
struct WideTeam : SimdTeam {
  using Floats = float __attribute__((vector_size(32)));
};

/// Without fused multiply-adds, so that the results stay the same.
template <typename Body>
[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] auto run_with_avx2(Body body) {
  return body(WideTeam());
}
#endif

/// Calls body(team), compiled with all that it calls for the best instructions that this CPU has.
template <typename Body>
auto with_best_instructions(Body body) {
#if defined(__x86_64__) && defined(__OPTIMIZE__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return run_with_avx2(body);
#endif
  return body(NarrowTeam());
}

}  // namespace tagd::cpu
