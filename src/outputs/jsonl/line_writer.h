#pragma once

#include <stop_token>
#include <string>
#include <utility>

namespace tagd {

/// A text with its line end, and how much of it has been written.
struct QueuedLine {
  explicit QueuedLine(std::string content) : text(std::move(content)) { text += '\n'; }

  std::string text;
  std::size_t written_bytes = 0;
};

/// Writes lines unbuffered, so that a reader sees each one at once.
class LineWriter {
 public:
  static constexpr const char* kStandardOutput = "-";

  /// Creates or empties the file. Throws Error if it cannot.
  explicit LineWriter(const std::string& path);
  LineWriter(const LineWriter&) = delete;
  LineWriter& operator=(const LineWriter&) = delete;
  ~LineWriter();

  /// Waits for a slow reader. Once a stop is requested, a reader that takes nothing for 250 ms is
  /// abandoned, and gets no more. Throws Error if writing fails; a line that this cuts short is
  /// ended before the next.
  void write(QueuedLine line, const std::stop_token& stop = {});

  /// Writes as much as a pipe takes without any wait, and says whether that was all. A file gets
  /// nothing, since a disk can hold up any write.
  bool try_write(QueuedLine& line) noexcept;

  [[nodiscard]] bool is_abandoned() const { return is_abandoned_; }

 private:
  bool write_more(QueuedLine& line, std::size_t most_bytes) noexcept;
  [[nodiscard]] bool wait_for_room(const std::stop_token& stop) const;
  [[noreturn]] void throw_errno() const;

  std::string name_;
  int descriptor_;
  bool never_waits_ = false;
  bool is_abandoned_ = false;
  bool is_mid_line_ = false;
};

}  // namespace tagd
