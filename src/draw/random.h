#pragma once

#include <cstdint>
#include <numbers>

namespace tagd {

inline constexpr double kFullTurnRad = 2 * std::numbers::pi;

/// SplitMix64. Unlike the distributions of <random>, it draws the same numbers on every platform.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  /// From low up to, but without, high.
  double uniform(double low, double high) {
    return low + (high - low) * static_cast<double>(bits() >> 11) * 0x1p-53;
  }

  /// From 0 to count - 1.
  int below(std::int64_t count) { return static_cast<int>((bits() >> 32) * count >> 32); }

  /// Nearly normal, with mean 0 and deviation 1: four uniform numbers added, so within +-3.47.
  float normal() {
    constexpr int kMean = 2 * 0xffff;
    constexpr float kDeviation = 37837.2F;  // 65536 * sqrt(4 / 12)
    const std::uint64_t words = bits();
    const auto sum = static_cast<int>((words & 0xffff) + (words >> 16 & 0xffff) +
                                      (words >> 32 & 0xffff) + (words >> 48));
    return static_cast<float>(sum - kMean) * (1 / kDeviation);
  }

 private:
  std::uint64_t state_;
};

}  // namespace tagd
