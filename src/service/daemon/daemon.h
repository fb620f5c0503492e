#pragma once

#include <functional>
#include <map>

#include "base/clock.h"
#include "base/http/http_server.h"
#include "service/daemon/gpu_watch.h"
#include "service/daemon/machine_watch.h"
#include "service/daemon/no_tag_watch.h"
#include "service/daemon/output_set.h"
#include "service/daemon/pipeline.h"
#include "service/dashboard/dashboard.h"
#include "service/review/review_routes.h"
#include "service/settings/override_store.h"
#include "service/setup/setup.h"

namespace tagd {

/// The pipelines, the outputs and the HTTP server. Any thread may ask for the status and add robot
/// inputs, while one does the rest.
class Daemon {
 public:
  using SettingsLoader = std::function<Settings()>;

  /// Starts at once, whether or not the cameras are there. With a probe, live cameras are searched
  /// on the CPU until that finds the GPU usable. Throws Error.
  explicit Daemon(SettingsLoader load, GpuProbe probe_gpu = {}, SetupTools tools = {});
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon() { stop(); }

  /// Loads the settings and the overrides again, and restarts only what they change. If they are
  /// bad, it logs why, and goes on with the old ones.
  void reload();

  /// Whether the set-up page waits for `take_setup_change`, which may take as long as a reload.
  [[nodiscard]] bool has_setup_change() const { return setup_.has_change(); }
  void take_setup_change();

  /// Call it several times a second. It takes a change from the dashboard, tells the outputs of the
  /// cameras, logs their news, and tries again to listen. It throws what ended a pipeline or an
  /// essential output.
  void poll();

  /// Every source has ended, and everything has been written. With no camera, it waits for one.
  [[nodiscard]] bool is_finished() const;

  /// Publishes what has been captured. The status stays available.
  void stop();

  /// Logs why a camera gave no tag, if that is still being looked into. It may take seconds.
  void wait_for_hints() { no_tag_watch_.finish(); }

  [[nodiscard]] ServiceStatus status() const;

  RobotInputLog& robot_inputs() { return robot_inputs_; }

  /// Nothing while it does not listen.
  [[nodiscard]] std::optional<HostPort> http_address() const;

 private:
  using Pipelines = std::vector<std::shared_ptr<Pipeline>>;

  /// What the status is made from.
  struct Running {
    Pipelines pipelines;
    std::vector<std::string> camera_names;
    std::vector<int> excluded_by_settings;
    std::string gpu_problem = {};  ///< If that has put cameras on the CPU.
    std::vector<std::string> warnings = {};
  };

  void adopt(Settings settings);
  Overrides apply_patch(const std::string& patch);
  void apply(Settings settings, const Rows& asked);
  std::string spare_an_unready_gpu(Settings& settings);
  void follow_the_gpu();
  void log_new_warnings(const Settings& settings);
  void log_setup_news();
  void listen();
  void tell_outputs_of_cameras();

  const SettingsLoader load_;
  const GpuProbe probe_gpu_;
  std::optional<GpuWatch> gpu_watch_;
  MachineWatch machine_watch_;
  const std::chrono::nanoseconds start_time_ = monotonic_now();
  Settings loaded_;  ///< Without the overrides.
  SettingValues applied_;
  std::vector<std::string> warnings_;
  std::map<std::string, std::pair<CameraState, std::int64_t>> told_states_;  ///< With the outages.
  std::string listen_problem_;

  Fusion fusion_;
  NoTagWatch no_tag_watch_;
  RobotInputLog robot_inputs_;
  OutputSet outputs_{robot_inputs_};
  OverrideStore overrides_;
  Dashboard dashboard_{[this] { return status(); }, overrides_};
  Setup setup_;
  Guarded<std::string> settings_problem_;
  Guarded<Running> running_;
  ReviewRoutes reviews_;
  std::optional<HttpServer> http_;
};

}  // namespace tagd
