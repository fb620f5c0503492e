#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace tagd {

/// Numbers the runs in a series of files. Nothing marks them: a run is over when a turn or a time
/// goes back. Cameras that play the same files agree on the numbers, since each counts all topics.
class RunCounter {
 public:
  /// Within a file, a stamp may be this much out of order.
  static constexpr std::chrono::seconds kMaxLateness{1};

  /// The frames of different cameras reach a file at most this many turns out of order.
  static constexpr std::int64_t kMaxLateTurns = 64;

  static constexpr std::size_t kMaxTopics = 1024;

  void start_file() { ++file_; }

  /// Whatever comes next belongs to another run.
  void end_run();

  /// Returns the frame's run.
  std::int64_t count(const std::string& topic, std::chrono::nanoseconds time,
                     std::optional<std::int64_t> turn);

 private:
  struct Mark {
    std::int64_t file;
    std::chrono::nanoseconds time;
    std::optional<std::int64_t> turn;
  };

  [[nodiscard]] bool goes_back(const std::string& topic, const Mark& now) const;

  std::int64_t run_ = 0;
  std::int64_t file_ = 0;
  std::map<std::string, Mark> last_of_topic_;
  std::optional<Mark> last_;
};

}  // namespace tagd
