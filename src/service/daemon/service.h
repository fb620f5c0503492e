#pragma once

#include "service/daemon/daemon.h"

namespace tagd {

/// Polls the daemon until its sources end or a signal stops it, and keeps systemd informed, if that
/// is there. Call catch_signals before making the daemon. Throws what Daemon::poll throws.
void serve(Daemon& daemon);

}  // namespace tagd
