#include "service/http/routes.h"

#include <string_view>
#include <utility>

namespace tagd {
namespace {

HttpResponse health(const ServiceStatus& status) {
  return is_healthy(status) ? HttpResponse{.body = "ok\n"} : refusal(503, summary_line(status));
}

HttpResponse details(const ServiceStatus& status) { return json_response(to_json(status)); }

HttpResponse metrics(const ServiceStatus& status) {
  return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
          .body = to_prometheus(status)};
}

bool matches(std::string_view pattern, std::string_view path) {
  return pattern.ends_with('*') ? path.starts_with(pattern.substr(0, pattern.size() - 1))
                                : path == pattern;
}

HttpAnswer follow(const Route& route, const HttpRequest& request, const Access& access) {
  if (route.is_public) return route.answer(request);
  if (std::optional<HttpResponse> foreign = access.refuse_foreign(request)) return *foreign;
  const Permission permission = access.permission_to_change(request);
  if (route.method == "GET" || permission == Permission::kGranted) return route.answer(request);
  if (permission == Permission::kReadOnly) {
    return refusal(403, "tagd is read-only on this address, since its settings have no token_file");
  }
  HttpResponse response = refusal(401, "a change needs the token");
  response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

}  // namespace

std::vector<Route> status_routes(const std::function<ServiceStatus()>& current_status) {
  const auto route = [&](const char* path, HttpResponse (*answer)(const ServiceStatus&)) {
    return Route{"GET", path, [=](const HttpRequest&) { return answer(current_status()); }, true};
  };
  return {route("/healthz", health), route("/api/status", details), route("/metrics", metrics)};
}

std::string directions_to(HostPort address, const std::string& page) {
  const bool is_any = address.host == "0.0.0.0" || address.host == "::";
  if (is_any) address.host = address.host == "::" ? "::1" : "127.0.0.1";
  return "http://" + to_string(address) + '/' + page +
         (is_any ? " and at this machine's other addresses" : "");
}

HttpAnswer dispatch(const std::vector<Route>& routes, const Access& access,
                    const HttpRequest& request) {
  std::string methods;
  for (const Route& route : routes) {
    if (!matches(route.path, request.path)) continue;
    if (route.method == request.method) return follow(route, request, access);
    methods.append(methods.empty() ? "" : ", ").append(route.method);
    if (route.method == "GET") methods += ", HEAD";
  }
  if (methods.empty()) return refusal(404, "not found; try /, /healthz, /api/status or /metrics");
  HttpResponse response = refusal(405, "the methods that work here: " + methods);
  response.headers["Allow"] = methods;
  return response;
}

}  // namespace tagd
