#include "web/routes.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace tagd {
namespace {

HttpResponse health(const ServiceStatus& status) {
  if (is_healthy(status)) return {.body = "ok\n"};
  return {.status = 503, .body = summary_line(status) + '\n'};
}

HttpResponse details(const ServiceStatus& status) {
  return {.content_type = "application/json", .body = to_json(status) + '\n'};
}

HttpResponse metrics(const ServiceStatus& status) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = to_prometheus(status)};
}

struct Route {
  std::string_view path;
  HttpResponse (*answer)(const ServiceStatus&);
};

constexpr auto kRoutes =
    std::to_array<Route>({{"/healthz", health}, {"/api/status", details}, {"/metrics", metrics}});

}  // namespace

HttpHandler status_routes(std::function<ServiceStatus()> current_status) {
  return [current_status = std::move(current_status)](const HttpRequest& request) -> HttpResponse {
    const auto* route = std::ranges::find(kRoutes, request.path, &Route::path);
    if (route == kRoutes.end()) {
      return {.status = 404, .body = "not found; try /healthz, /api/status or /metrics\n"};
    }
    if (request.method != "GET") return {.status = 405, .body = "only GET and HEAD work here\n"};
    return route->answer(current_status());
  };
}

}  // namespace tagd
