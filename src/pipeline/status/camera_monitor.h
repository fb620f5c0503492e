#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <vector>

#include "pipeline/status/status.h"

namespace tagd {

/// Keeps one camera's state and counts. Any thread may call any member.
class CameraMonitor {
 public:
  /// How many of the latest results the percentiles cover.
  static constexpr std::size_t kWindowResults = 1024;

  CameraMonitor(std::string name, std::string backend);

  /// Returns whether that is news.
  bool set_state(CameraState state, const std::string& problem = {});
  void set_facts(CameraFacts facts);

  /// Returns the number of the last of them, counted from 0.
  std::int64_t count_frames_in(std::int64_t count);
  void count_drops(const Drops& drops);
  void count_result(std::chrono::nanoseconds captured, std::chrono::nanoseconds published,
                    std::string_view decoder = {});

  [[nodiscard]] CameraStatus status(std::chrono::nanoseconds now) const;

 private:
  struct Result {
    std::chrono::nanoseconds published;
    double latency_ms;
  };

  mutable std::mutex mutex_;  ///< Guards all that follows.
  CameraStatus status_;
  std::vector<Result> window_;  ///< A ring, once it is full.
};

}  // namespace tagd
