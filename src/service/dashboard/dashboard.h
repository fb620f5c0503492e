#pragma once

#include <functional>

#include "base/guarded.h"
#include "pipeline/output.h"
#include "service/dashboard/previewer.h"
#include "service/http/access.h"
#include "service/settings/override_store.h"

namespace tagd {

/// The page, and the routes behind it, which docs/reference/http.md lists. Any thread may call any
/// member.
class Dashboard {
 public:
  Dashboard(std::function<ServiceStatus()> current_status, OverrideStore& overrides)
      : current_status_(std::move(current_status)), overrides_(overrides) {}

  void publish(const Publication& publication) { previewer_.offer(publication); }
  void apply(const Settings& settings) { settings_.replace(settings); }
  void dismiss_viewers() { previewer_.channel().dismiss_clients(); }

  /// They must not outlive the dashboard.
  std::vector<Route> routes(const Access& access);

 private:
  [[nodiscard]] HttpResponse state(Permission permission) const;
  [[nodiscard]] std::string layout_json(const ServiceStatus& status) const;
  /// Gives `answer` the camera that the query names, if there is one.
  HttpAnswer for_camera(const HttpRequest& request,
                        const std::function<HttpAnswer(const CameraStatus&)>& answer) const;
  HttpAnswer snapshot(const HttpRequest& request);
  HttpAnswer stream(const HttpRequest& request);

  const std::function<ServiceStatus()> current_status_;
  OverrideStore& overrides_;
  Previewer previewer_;
  Guarded<Settings> settings_;
};

}  // namespace tagd
