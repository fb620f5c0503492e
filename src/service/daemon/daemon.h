#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/http/http_server.h"
#include "outputs/websocket/websocket_output.h"
#include "service/daemon/output_set.h"
#include "service/daemon/pipeline.h"
#include "service/dashboard/dashboard.h"

namespace tagd {

/// The pipelines, the outputs and the HTTP server. Any thread may ask for the status, while one
/// does the rest.
class Daemon {
 public:
  using SettingsLoader = std::function<Settings()>;

  /// Starts at once, whether or not the cameras are there. Throws Error.
  explicit Daemon(SettingsLoader load, CameraOpener open = open_camera);
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;
  ~Daemon() { stop(); }

  /// Loads the settings and the overrides again, and restarts only what they change. If they are
  /// bad, it logs why, and goes on with the old ones.
  void reload();

  /// Call it a few times a second. It takes a change from the dashboard, logs news of the outputs,
  /// and tries again to listen. It throws what ended a pipeline and, without a live camera, a
  /// failure to write the results.
  void tend();

  /// Every source has ended, and everything has been written.
  [[nodiscard]] bool is_finished() const;

  /// Publishes what has been captured. The status stays available.
  void stop();

  [[nodiscard]] ServiceStatus status() const;

  /// For inputs that bring headings, or exclude tags.
  PoseHub& poses() { return poses_; }

  /// Nothing while it does not listen.
  [[nodiscard]] std::optional<ListenAddress> http_address() const;

 private:
  /// What has been logged about an output.
  struct OutputNews {
    LimitedLog log;
    std::string problem = {};
    std::int64_t dropped = 0;
  };

  void load_and_apply();
  void apply(Settings settings, const Overrides& overrides);
  Overrides apply_change(const std::string& patch);
  void publish(const Publication& publication);
  void listen();
  void log_output_news();

  const SettingsLoader load_;
  const CameraOpener open_camera_;
  const std::chrono::nanoseconds start_time_ = monotonic_now();
  Settings settings_;  ///< Without the overrides.
  PoseHub poses_;
  OutputSet outputs_{poses_};
  WebSocketOutput websocket_;
  CameraTuner tuner_;
  OverrideDesk desk_;
  Dashboard dashboard_{[this] { return status(); }, desk_, tuner_};
  std::map<std::string, OutputNews> output_news_;
  std::string listen_problem_;

  mutable std::mutex mutex_;  ///< For changing the next three, and for other threads to read them.
  std::vector<std::shared_ptr<Pipeline>> pipelines_;
  std::string settings_problem_;
  bool is_asked_to_listen_ = false;

  std::optional<HttpServer> http_;
};

}  // namespace tagd
