#include "base/log.h"

#include <poll.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <utility>

#include "base/clock.h"

namespace tagd {
namespace {

struct Level {
  spdlog::level::level_enum spdlog_level;
  const char* journal_prefix;
};

const Level& describe(LogLevel level) {
  static constexpr auto kLevels = std::to_array<Level>({{spdlog::level::debug, SD_DEBUG},
                                                        {spdlog::level::info, SD_INFO},
                                                        {spdlog::level::warn, SD_WARNING},
                                                        {spdlog::level::err, SD_ERR},
                                                        {spdlog::level::off, ""}});
  return kLevels.at(static_cast<std::size_t>(level));
}

/// The variable alone does not tell: a shell inherits it from the service that started it.
bool is_journal() {
  static const bool is_same_file = [] {
    const char* stream = std::getenv("JOURNAL_STREAM");
    struct stat file = {};
    return stream != nullptr && fstat(STDERR_FILENO, &file) == 0 &&
           stream == std::to_string(file.st_dev) + ':' + std::to_string(file.st_ino);
  }();
  return is_same_file;
}

std::atomic<bool> may_drop_lines = false;
std::atomic<std::int64_t> dropped_lines = 0;

/// A reader gets a moment, unless it has already kept the last line waiting.
bool has_room() {
  constexpr int kPatienceMs = 50;
  pollfd request = {.fd = STDERR_FILENO, .events = POLLOUT, .revents = 0};
  return poll(&request, 1, dropped_lines > 0 ? 0 : kPatienceMs) != 0;
}

}  // namespace

void drop_what_the_log_cannot_take() { may_drop_lines = true; }

void log_to_standard_error() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("tagd"));
  spdlog::set_pattern(is_journal() ? "%v" : "%H:%M:%S.%e %^%l%$: %v");
}

void set_log_level(LogLevel level) {
  spdlog::default_logger_raw()->set_level(describe(level).spdlog_level);
}

void log(LogLevel level, std::string_view message) {
  if (!spdlog::default_logger_raw()->should_log(describe(level).spdlog_level)) return;
  if (may_drop_lines && !has_room()) {
    ++dropped_lines;
    return;
  }
  std::string line = is_journal() ? describe(level).journal_prefix : "";
  // A name or a file's text must not forge a line or steer a terminal.
  for (const char c : message) line += std::iscntrl(static_cast<unsigned char>(c)) != 0 ? ' ' : c;
  if (const std::int64_t lost = dropped_lines.exchange(0); lost > 0) {
    line += " (" + std::to_string(lost) + " earlier lines were not read in time)";
  }
  spdlog::default_logger_raw()->log(describe(level).spdlog_level, spdlog::string_view_t(line));
}

bool RateLimit::admits(std::chrono::nanoseconds now) {
  if (paid_off_ - now > (kBurst - 1) * kInterval) return false;
  paid_off_ = std::max(paid_off_, now) + kInterval;
  return true;
}

void LimitedLog::write(LogLevel level, const std::string& message) {
  ++waiting_;
  last_level_ = level;
  last_message_ = message;
  catch_up();
}

void LimitedLog::catch_up() {
  if (waiting_ == 0 || !limit_.admits(monotonic_now())) return;
  const std::int64_t withheld = std::exchange(waiting_, 0) - 1;
  log(last_level_,
      subject_ + ": " + last_message_ +
          (withheld > 0 ? " (messages withheld: " + std::to_string(withheld) + ')' : ""));
}

}  // namespace tagd
