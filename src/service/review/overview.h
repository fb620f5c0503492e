#pragma once

#include "service/review/marks.h"
#include "service/review/parsed_frame.h"
#include "service/review/series.h"

namespace tagd {

/// What is known of a whole timeline, as far as it has been read.
class Overview {
 public:
  /// Of the changes of clock, of mode and of set-up, each.
  static constexpr std::size_t kMaxChanges = 4096;
  static constexpr std::size_t kMaxSetups = 64;

  /// How many frames a sketch takes, evenly from all of the recording.
  static constexpr std::int64_t kSketchFrames = 1000;

  /// Throws InputError.
  explicit Overview(Timeline timeline);

  [[nodiscard]] const Timeline& timeline() const { return timeline_; }
  [[nodiscard]] std::vector<std::string> cameras() const;

  /// Stands in for the frames around it in the plots, until those have been read.
  void add_to_sketch(const RecordedResult& frame, std::int64_t position_us);

  /// Takes all frames, in order.
  void add(const TimedResult& frame);
  void add_setup(std::int64_t position_us, RecordedSetup setup);

  /// Call it every so often while reading, and at the end.
  void catch_up(TimelineReader& reader);

  /// Each set-up has a number, in order.
  [[nodiscard]] std::size_t setup_at(std::int64_t position_us) const;
  [[nodiscard]] const RecordedSetup& setup(std::size_t number) const;

  // Each adds keys to an object.
  void write_summary(JsonWriter& json) const;
  void write_plots(JsonWriter& json, const Span& span) const;

 private:
  struct Phase {
    std::int64_t start_us;
    std::int64_t end_us;
    bool is_autonomous;
    std::string match;
  };

  void follow_robot(const TimedResult& frame);
  void write_clocks(JsonWriter& json) const;
  void write_notes(JsonWriter& json) const;

  Timeline timeline_;
  double progress_ = 0;
  std::int64_t read_until_us_ = -1;
  std::int64_t frames_ = 0;
  bool has_latency_ = false;
  Series series_;
  Series sketch_;
  Marks marks_;
  std::vector<std::pair<std::int64_t, TimelineClock>> clocks_;  ///< Each from that position on.
  std::vector<std::pair<std::int64_t, RecordedSetup>> setups_;
  std::vector<Phase> phases_;  ///< In which the robot was enabled.
  bool was_enabled_ = false;
};

}  // namespace tagd
