#pragma once

#include <chrono>

namespace tagd {

/// CLOCK_MONOTONIC, the only clock that tagd reads: a robot's date starts in 1970 and jumps later.
inline std::chrono::nanoseconds monotonic_now() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

inline double to_ms(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

inline std::chrono::nanoseconds from_ms(double time_ms) {
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double, std::milli>(time_ms));
}

}  // namespace tagd
