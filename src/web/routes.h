#pragma once

#include <functional>

#include "status/status.h"
#include "web/http_server.h"

namespace tagd {

/// Answers /healthz, /api/status and /metrics, each from a fresh status.
HttpHandler status_routes(std::function<ServiceStatus()> current_status);

}  // namespace tagd
