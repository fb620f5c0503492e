#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "service/dashboard/camera_tuner.h"
#include "service/dashboard/previewer.h"
#include "service/http/routes.h"
#include "service/settings/override_store.h"

namespace tagd {

/// The page, and the routes behind it, which docs/dashboard.md lists. Any thread may call any
/// member.
class Dashboard {
 public:
  Dashboard(std::function<ServiceStatus()> current_status, OverrideDesk& desk,
            const CameraTuner& tuner)
      : current_status_(std::move(current_status)), desk_(desk), tuner_(tuner) {}

  void publish(const Publication& publication) { previewer_.offer(publication); }
  void note_settings(const Settings& settings);
  void dismiss_viewers() { previewer_.channel().dismiss_clients(); }

  /// They must not outlive the dashboard.
  std::vector<Route> routes(const Access& access);

 private:
  /// What the routes need of the settings.
  struct Facts {
    std::vector<std::string> adjustable_cameras;
    std::filesystem::path recording_folder;
    std::string layout_json;
  };

  [[nodiscard]] Facts facts() const;
  [[nodiscard]] HttpResponse state(Permission permission) const;
  HttpAnswer snapshot(const HttpRequest& request);

  const std::function<ServiceStatus()> current_status_;
  OverrideDesk& desk_;
  const CameraTuner& tuner_;
  Previewer previewer_;
  mutable std::mutex mutex_;
  Facts facts_;
};

}  // namespace tagd
