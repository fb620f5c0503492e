#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/http/http_message.h"
#include "pipeline/status/status.h"
#include "service/http/access.h"

namespace tagd {

struct Route {
  std::string method;  ///< Any but GET needs the permission to change.
  std::string path;    ///< A last * stands for any ending.
  HttpHandler answer;
  bool is_public = false;  ///< It answers under any name, and to any page.
};

/// /healthz, /api/status and /metrics, each from a fresh status.
std::vector<Route> status_routes(const std::function<ServiceStatus()>& current_status);

/// Gives each request to its route, if the access allows that.
HttpHandler router(std::vector<Route> routes, Access access);

}  // namespace tagd
