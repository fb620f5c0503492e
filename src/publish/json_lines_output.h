#pragma once

#include <stop_token>
#include <string>

#include "publish/frame_report.h"

namespace tagd {

/// Writes a JSON line per report, unbuffered, so that a reader sees each one at once.
class JsonLinesOutput {
 public:
  static constexpr const char* kStandardOutput = "-";

  /// Creates or empties the file. Throws Error if it cannot.
  explicit JsonLinesOutput(const std::string& path);
  JsonLinesOutput(const JsonLinesOutput&) = delete;
  JsonLinesOutput& operator=(const JsonLinesOutput&) = delete;
  ~JsonLinesOutput();

  /// Waits for a slow reader. Once a stop is requested, a reader that takes nothing for 250 ms is
  /// abandoned, and gets no more. Throws Error if writing fails; a line that this cuts short is
  /// ended before the next.
  void publish(const FrameReport& report, const std::stop_token& stop = {});

  [[nodiscard]] bool is_abandoned() const { return is_abandoned_; }

 private:
  [[nodiscard]] bool wait_for_room(const std::stop_token& stop) const;
  [[noreturn]] void throw_errno() const;

  std::string name_;
  int descriptor_;
  bool is_abandoned_ = false;
  bool is_mid_line_ = false;
};

}  // namespace tagd
