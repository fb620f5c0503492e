#pragma once

#include "outputs/recording/recorder.h"

namespace tagd {

/// Tells for how long recording can go on before it costs a match, at the rate of the latest
/// frames.
class RoomGauge {
 public:
  /// Of capture time, between two looks at the folder.
  static constexpr std::chrono::seconds kInterval{3};

  /// For each frame that is recorded, or would be if the robot were enabled.
  void count(std::size_t size_bytes, std::chrono::nanoseconds time, const RecordOptions& options);

  [[nodiscard]] std::optional<double> minutes_left() const { return minutes_left_; }

 private:
  std::optional<std::chrono::nanoseconds> start_;
  std::size_t bytes_ = 0;  ///< Since then.
  std::optional<double> minutes_left_;
};

}  // namespace tagd
