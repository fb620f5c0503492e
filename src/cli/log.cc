#include "cli/log.h"

#include <gflags/gflags.h>

#include <cstdlib>
#include <iostream>

#include "cli/flags.h"

DEFINE_string(log_level, "info", "debug, info (default), warning, error or off.");

namespace tagd {

void start_log() {
  log_to_standard_error();
  // OpenCV writes straight to these streams, and tagd uses neither.
  std::cout.rdbuf(nullptr);
  std::cerr.rdbuf(nullptr);
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 1);  // AV_LOG_QUIET
}

void apply_log_level_flag() {
  using enum LogLevel;
  set_log_level(choose<LogLevel>("log_level", FLAGS_log_level,
                                 {{"debug", kDebug},
                                  {"info", kInfo},
                                  {"warning", kWarning},
                                  {"error", kError},
                                  {"off", kOff}}));
}

}  // namespace tagd
