#pragma once

#include <deque>
#include <map>

#include "service/review/timeline.h"

namespace tagd {

/// Keeps the last few files open, for one thread.
class OpenFiles {
 public:
  static constexpr std::size_t kMaxFiles = 4;

  /// It lasts until the next call. Throws InputError, with the path.
  ResultReader& of(const Segment& segment);

 private:
  std::map<std::filesystem::path, ResultReader> readers_;
};

struct PlacedResult : RecordedResult {
  std::size_t segment = 0;
  std::int64_t position_us = 0;
};

/// The frames around a position, in the order of the recording. It finds them by bisection, so it
/// needs no index, and takes no longer in a long recording or a cut one. All throw InputError.
class Window {
 public:
  /// What it reads in each direction, at most.
  static constexpr std::int64_t kMaxBytes = 96 << 20;

  /// It starts empty. The timeline and the files must outlive it.
  Window(const Timeline& timeline, OpenFiles& files, std::int64_t position_us);

  /// Widening leaves each where it is in memory.
  [[nodiscard]] const std::deque<PlacedResult>& frames() const { return frames_; }

  // Each is false if it can go no further.
  bool widen_back();
  bool widen_forward();

  /// Until it has all frames at that position, and the nearest on either side.
  void cover(std::int64_t position_us);

 private:
  struct Edge {
    std::size_t segment = 0;
    std::int64_t offset = 0;
    std::int64_t read_bytes = 0;

    /// They grow, so that neither a near frame nor a far one takes many reads.
    [[nodiscard]] std::int64_t step_bytes() const;
  };

  std::vector<PlacedResult> read(std::size_t segment, std::int64_t from, std::int64_t to);

  const std::vector<Segment>& segments_;
  OpenFiles& files_;
  Edge back_;
  Edge forward_;
  std::deque<PlacedResult> frames_;
};

}  // namespace tagd
