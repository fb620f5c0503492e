#pragma once

#include <algorithm>
#include <chrono>
#include <deque>

#include "formats/recording/pose_inputs.h"

namespace tagd {

/// No larger than the solver takes.
inline PoseSigma clamped(const PoseSigma& sigma) {
  return {std::min(sigma.shift_m, 1.0), std::min(sigma.turn_deg, 20.0)};
}

/// The latest samples of one camera's mount. A mount is fixed until two different samples come
/// within kMovingSpan, and from then on it moves.
class MountHistory {
 public:
  using Time = std::chrono::nanoseconds;

  static constexpr std::size_t kMaxSamples = 512;
  static constexpr std::chrono::seconds kMovingSpan{1};

  /// How far from a sample its speed is trusted.
  static constexpr std::chrono::milliseconds kStaleAfter{100};

  /// It replaces any that are not earlier, since the robot's clock may have been set back. Throws
  /// InputError for a pose that no robot has.
  void add(Time time, const Pose& pose);

  /// The robot no longer sends it. A fixed mount is forgotten, and one that moves is unknown.
  void withdraw() { samples_.clear(); }

  /// Interpolated, or carried on at the latest speed, since a frame never waits for a sample.
  /// NetworkTables does not repeat a value, so a mount that had come to rest is still there if the
  /// robot `is_heard` at that time. Nothing if the mount of the settings applies.
  [[nodiscard]] std::optional<SentMount> at(Time time, bool is_heard) const;

 private:
  struct Sample {
    Time time;
    Pose pose;
  };
  using Place = std::deque<Sample>::const_iterator;

  [[nodiscard]] const Sample* shortly_before(const Place& place) const;
  static SentMount along(const Sample& from, const Sample& to, Time time);
  static bool is_slow(const Sample& from, const Sample& to);

  std::deque<Sample> samples_;  ///< In the order of their times.
  bool moves_ = false;
};

}  // namespace tagd
