#pragma once

#include <span>
#include <vector>

#include "service/review/result_reader.h"

// A *position* is a place on the timeline, in microseconds. It follows the capture clock, but
// starts at 0, never goes back, and passes quickly over the pauses between recordings.

namespace tagd {

/// The frames of different cameras reach a file at most this far out of order.
inline constexpr std::int64_t kMaxDisorderUs = 100'000;

/// What a position is called.
struct TimelineClock {
  std::int64_t lead_us = 0;  ///< Its time, less the position.
  bool is_robots = false;    ///< Otherwise it is the capture clock, from the first frame of a run.
};

/// A file, or a part of one, in which the capture clock does not go back.
struct Segment {
  std::filesystem::path file;
  std::int64_t begin_offset = 0;
  std::int64_t end_offset = 0;
  std::int64_t first_us = 0;  ///< On the capture clock, as is the next.
  std::int64_t last_us = 0;
  std::optional<std::int64_t> robot_lead_us = {};  ///< Over the capture clock, near either end.
  bool starts_run = false;                         ///< The capture clock has begun again.

  // The timeline works these out.
  std::int64_t start_us = 0;  ///< Its position.
  bool follows_break = true;
  TimelineClock clock = {};

  [[nodiscard]] std::int64_t position_of(std::int64_t capture_us) const {
    return start_us + capture_us - first_us;
  }
  [[nodiscard]] std::int64_t end_us() const { return position_of(last_us); }
};

/// Lays recordings end to end. It reads only the two ends of each.
class Timeline {
 public:
  static constexpr std::size_t kMaxSegments = 1024;

  /// A longer pause between files shrinks to this.
  static constexpr std::int64_t kBreakUs = 2'000'000;

  /// Takes files and folders, in order. Throws InputError if none of them has a result.
  explicit Timeline(std::span<const std::filesystem::path> inputs);

  [[nodiscard]] const std::vector<Segment>& segments() const { return segments_; }
  [[nodiscard]] std::int64_t length_us() const { return segments_.back().end_us(); }

  /// The number of the last that starts at or before that position, or else of the first.
  [[nodiscard]] std::size_t segment_at(std::int64_t position_us) const;

  /// Why inputs were left out, each with its path.
  [[nodiscard]] const std::vector<std::string>& problems() const { return problems_; }

  /// Whether the last file has no end, because it was cut or is still being written.
  [[nodiscard]] bool is_unfinished() const { return is_unfinished_; }

  /// Takes in what the last file has gained. False if that is nothing.
  bool follow_growth();

  /// For whoever finds that the clock goes back inside a segment. The part before that frame ends
  /// at `last_us`. False if there are too many segments.
  bool split(std::size_t segment, std::int64_t last_us, const RecordedResult& first);

 private:
  void lay_out();

  std::vector<Segment> segments_;
  std::vector<std::string> problems_;
  bool is_unfinished_ = false;
};

}  // namespace tagd
