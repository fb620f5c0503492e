#pragma once

#include <functional>
#include <string>
#include <vector>

#include "status/status.h"
#include "web/access.h"
#include "web/http_message.h"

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
