#pragma once

#include "pipeline/run_counter.h"
#include "service/review/timeline.h"

namespace tagd {

struct TimedResult : RecordedResult {
  std::int64_t position_us = 0;
  TimelineClock clock = {};
  int run = 1;  ///< It goes up whenever the time goes back, or is on another clock.
  bool follows_break = false;

  /// For a frame that the robot was sent, this is the stamp that it got.
  [[nodiscard]] std::int64_t time_us() const { return position_us + clock.lead_us; }
};

/// Reads all frames of a timeline in order, and tells their times.
class TimelineReader {
 public:
  explicit TimelineReader(Timeline timeline) : timeline_(std::move(timeline)) {}

  /// Nothing at the end, after which follow_growth may find more.
  std::optional<TimedResult> next();

  bool follow_growth();

  /// It gains a segment wherever the reader finds that a file's clock goes back.
  [[nodiscard]] const Timeline& timeline() const { return timeline_; }

  /// That of the latest frame.
  [[nodiscard]] const ResultReader& file() const { return *file_; }

  /// What could not be read since the last call, each with its file's path.
  std::vector<std::string> take_losses() { return std::exchange(losses_, {}); }
  [[nodiscard]] bool has_losses() const { return !losses_.empty(); }

  /// Those in force at the latest frame, or null if none has been passed since the last call.
  const McapMap* take_new_attachments();

  /// From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  std::optional<RecordedResult> next_of_file();
  void notice_new_run(const RecordedResult& frame);
  void set_clock(TimedResult& frame);
  [[nodiscard]] const Segment& segment() const { return timeline_.segments()[segment_]; }

  Timeline timeline_;
  std::size_t segment_ = 0;
  std::optional<ResultReader> file_;
  std::vector<std::string> losses_;
  std::int64_t attachments_taken_ = 0;
  bool is_at_end_ = false;

  // Of the frames of this segment so far.
  std::optional<std::int64_t> last_offset_;
  std::int64_t last_capture_us_ = 0;

  TimelineClock clock_;
  int run_ = 0;
  std::int64_t last_time_us_ = 0;
};

}  // namespace tagd
