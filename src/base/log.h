#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

// The log on standard error. spdlog's headers are slow to compile, so they stay behind this one.

namespace tagd {

enum class LogLevel : std::uint8_t { kDebug, kInfo, kWarning, kError, kOff };

/// Call it before any thread starts. If standard error is the journal, each line carries its
/// priority in place of the time.
void log_to_standard_error();
void set_log_level(LogLevel level);

/// From now on, a standard error that nobody reads holds up no thread.
void drop_what_the_log_cannot_take();

void log(LogLevel level, std::string_view message);
inline void log_debug(std::string_view message) { log(LogLevel::kDebug, message); }
inline void log_info(std::string_view message) { log(LogLevel::kInfo, message); }
inline void log_warning(std::string_view message) { log(LogLevel::kWarning, message); }
inline void log_error(std::string_view message) { log(LogLevel::kError, message); }

/// Admits a burst of events, and then one in each interval.
class RateLimit {
 public:
  static constexpr int kBurst = 10;
  static constexpr std::chrono::seconds kInterval{10};

  bool admits(std::chrono::nanoseconds now);

 private:
  std::chrono::nanoseconds paid_off_ = {};  ///< When a whole burst is allowed again.
};

/// The log of one camera or output, for one thread. A loose cable must not flood the journal.
class LimitedLog {
 public:
  explicit LimitedLog(std::string subject) : subject_(std::move(subject)) {}

  void write(LogLevel level, const std::string& message);

  /// Writes the last message that was withheld, once the limit allows. Call it often, so that the
  /// log does not end on news that no longer holds.
  void catch_up();

 private:
  std::string subject_;
  RateLimit limit_;
  std::int64_t waiting_ = 0;  ///< Messages, of which only the last is kept.
  LogLevel last_level_ = LogLevel::kInfo;
  std::string last_message_;
};

}  // namespace tagd
