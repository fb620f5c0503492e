#pragma once

#include <deque>

#include "formats/mavlink/messages.h"

namespace tagd {

/// Where an autopilot has lately thought itself to be.
class VehicleTrack {
 public:
  static constexpr std::size_t kMaxSamples = 256;

  /// No sample is carried further than this.
  static constexpr std::chrono::milliseconds kMaxGap{250};

  /// With a time on the monotonic clock.
  void add(const mavlink::VehicleState& state);

  /// Interpolated, or carried on at the stated speeds. Nothing without samples near that time.
  [[nodiscard]] std::optional<Pose> at(std::chrono::nanoseconds time) const;

 private:
  std::deque<mavlink::VehicleState> places_;
  std::deque<mavlink::VehicleState> attitudes_;
};

}  // namespace tagd
