#pragma once

#include <cstdint>
#include <cstring>

#include "detect/core/host_device.h"

// Short stand-ins for library functions, whose last bits differ between a GPU and a CPU, and which
// keep a loop from being vectorised.
namespace tagd {

template <typename To, typename From>
TAGD_HOST_DEVICE To same_bits(From value) {
  static_assert(sizeof(To) == sizeof(From));
  To result;
  std::memcpy(static_cast<void*>(&result), &value, sizeof result);
  return result;
}

inline constexpr float kLn2 = 0.693147F;
inline constexpr int kMantissaBits = 23;
inline constexpr std::int32_t kBitsOfOne = 127 << kMantissaBits;

/// For a positive value; within 2e-4.
TAGD_HOST_DEVICE float near_log2(float value) {
  const auto bits = same_bits<std::int32_t>(value) - kBitsOfOne;
  const float x = same_bits<float>((bits & ((1 << kMantissaBits) - 1)) + kBitsOfOne) - 1;
  return static_cast<float>(bits >> kMantissaBits) +
         x * (1.43807F + x * (-0.67477F + x * (0.31700F - x * 0.08030F)));
}

/// For a value from -60 to 60; within 2e-5 of the result.
TAGD_HOST_DEVICE float near_exp2(float value) {
  const int whole = static_cast<int>(value + 64) - 64;
  const float x = value - static_cast<float>(whole);
  return same_bits<float>(kBitsOfOne + whole * (1 << kMantissaBits)) *
         (1 + x * (0.693019F + x * (0.241405F + x * (0.052086F + x * 0.013490F))));
}

}  // namespace tagd
