#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace tagd {

/// CLOCK_MONOTONIC, the only clock that tagd goes by: a robot's date starts in 1970 and jumps
/// later.
inline std::chrono::nanoseconds monotonic_now() {
  return std::chrono::steady_clock::now().time_since_epoch();
}

/// The date less the monotonic time, for peers that speak in dates. Ask anew for each message.
inline std::chrono::nanoseconds wall_clock_lead() {
  return std::chrono::system_clock::now().time_since_epoch() - monotonic_now();
}

/// On the monotonic clock. A stop request ends the wait.
inline void sleep_until(std::chrono::nanoseconds time, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, std::chrono::steady_clock::time_point(time),
                                           [] { return false; });
}

inline double to_ms(std::chrono::nanoseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

inline std::chrono::nanoseconds from_ms(double time_ms) {
  return std::chrono::round<std::chrono::nanoseconds>(
      std::chrono::duration<double, std::milli>(time_ms));
}

}  // namespace tagd
