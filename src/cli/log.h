#pragma once

#include <string_view>

// The log on standard error. spdlog's headers are slow to compile, so they stay behind this one.

namespace tagd {

/// Call it before any thread starts. It also silences the decoders' own messages: their failures
/// reach the log as errors that name the file.
void start_log();

/// Throws UsageError.
void apply_log_level_flag();

void log_debug(std::string_view message);
void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace tagd
