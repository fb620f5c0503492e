#pragma once

#include <chrono>

namespace tagd {

/// Makes SIGTERM and SIGINT ask for a stop, and SIGHUP for a reload, from now on.
void catch_signals();

[[nodiscard]] bool is_stop_asked();

/// Whether a reload has been asked for since the last call.
[[nodiscard]] bool take_reload_request();

/// Sleeps, but a signal that reaches this thread ends that.
void pause_for(std::chrono::milliseconds time);

}  // namespace tagd
