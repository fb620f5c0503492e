#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/http/http_message.h"
#include "pipeline/status/status.h"
#include "service/http/access.h"

namespace tagd {

/// /healthz, /api/status and /metrics, each from a fresh status.
std::vector<Route> status_routes(const std::function<ServiceStatus()>& current_status);

/// For the log: where to point a browser, for a server that listens there.
std::string directions_to(HostPort address, const std::string& page = "");

/// Gives a request to its route, if the access allows that.
HttpAnswer dispatch(const std::vector<Route>& routes, const Access& access,
                    const HttpRequest& request);

}  // namespace tagd
