#pragma once

#include "base/log.h"

namespace tagd {

/// Call it before any thread starts. It also silences the decoders' own messages: their failures
/// reach the log as errors that name the file.
void start_log();

/// Throws UsageError.
void apply_log_level_flag();

}  // namespace tagd
