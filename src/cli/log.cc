#include "cli/log.h"

#include <gflags/gflags.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdlib>
#include <iostream>

#include "cli/flags.h"

DEFINE_string(log_level, "info", "debug, info (default), warning, error or off.");

namespace tagd {

void start_log() {
  spdlog::set_default_logger(spdlog::stderr_color_mt("tagd"));
  spdlog::set_pattern("%H:%M:%S.%e %^%l%$: %v");
  // OpenCV writes straight to these streams, and tagd uses neither.
  std::cout.rdbuf(nullptr);
  std::cerr.rdbuf(nullptr);
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 1);  // AV_LOG_QUIET
}

void apply_log_level_flag() {
  using enum spdlog::level::level_enum;
  spdlog::set_level(choose<spdlog::level::level_enum>(
      "log_level", FLAGS_log_level,
      {{"debug", debug}, {"info", info}, {"warning", warn}, {"error", err}, {"off", off}}));
}

void log_debug(std::string_view message) { spdlog::debug(message); }
void log_info(std::string_view message) { spdlog::info(message); }
void log_warning(std::string_view message) { spdlog::warn(message); }
void log_error(std::string_view message) { spdlog::error(message); }

}  // namespace tagd
