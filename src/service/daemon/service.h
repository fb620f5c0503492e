#pragma once

#include "service/daemon/daemon.h"

namespace tagd {

/// Tends the daemon until its sources end or a signal stops it, and keeps systemd informed, if that
/// is there. Call catch_signals before making the daemon. Throws what Daemon::tend throws.
void serve(Daemon& daemon);

}  // namespace tagd
