#include "daemon/daemon.h"

#include <algorithm>
#include <utility>

#include "web/routes.h"

namespace tagd {

Daemon::Daemon(SettingsLoader load, CameraOpener open)
    : load_(std::move(load)), open_camera_(std::move(open)) {
  apply(load_());
}

void Daemon::reload() {
  std::string problem;
  try {
    apply(load_());
    log_info("reloaded the settings");
  } catch (const Error& error) {
    problem = error.what();
    log_error(problem + "; the old settings stay in force");
  }
  const std::lock_guard lock(mutex_);
  settings_problem_ = problem;
}

void Daemon::apply(Settings settings) {
  // All that can fail comes first, and disturbs nothing that runs.
  std::vector<std::shared_ptr<Pipeline>> retired = pipelines_;
  std::vector<std::shared_ptr<Pipeline>> added;
  std::vector<std::shared_ptr<Pipeline>> all;
  for (const CameraSettings& camera : settings.cameras) {
    const auto same = std::ranges::find_if(retired, [&](const auto& pipeline) {
      return pipeline->settings().name == camera.name &&
             pipeline->settings().definition == camera.definition;
    });
    if (same != retired.end()) {
      all.push_back(*same);
      retired.erase(same);
    } else {
      all.push_back(added.emplace_back(std::make_shared<Pipeline>(
          camera, open_camera_, std::bind_front(&Daemon::publish, this), &poses_)));
    }
  }
  outputs_.apply(settings);  // The last of those, so that a failed start leaves an old file alone.

  set_log_level(settings.log_level);
  poses_.apply(settings);
  {
    const std::lock_guard lock(mutex_);
    pipelines_ = std::move(all);
    is_asked_to_listen_ = settings.listen.has_value();
  }
  for (const auto& pipeline : retired) pipeline->request_stop();
  for (const auto& pipeline : retired) pipeline->stop();  // Frees the device for its successor.
  for (const auto& pipeline : added) pipeline->start();
  if (settings.listen != settings_.listen) {
    http_.reset();
    websocket_.dismiss_clients();
  }
  settings_ = std::move(settings);
  listen();
}

void Daemon::publish(const Publication& publication) {
  outputs_.publish(publication);
  websocket_.publish(publication);
}

/// A port that is taken, or an address that comes late at boot, must not stop detection.
void Daemon::listen() {
  if (http_ || !settings_.listen) return;
  try {
    std::vector<Route> routes = status_routes([this] { return status(); });
    routes.push_back(websocket_.route());
    http_.emplace(*settings_.listen, router(std::move(routes), Access(*settings_.listen, "", {})));
    listen_problem_.clear();
    log_info("the status is at http://" + to_string(http_->address()) + "/api/status");
  } catch (const Error& error) {
    if (std::exchange(listen_problem_, error.what()) == error.what()) return;
    log_warning(listen_problem_ + "; trying again");
  }
}

void Daemon::tend() {
  for (const auto& pipeline : pipelines_) pipeline->check();
  for (const OutputStatus& output : outputs_.status()) {
    if (output.name == kJsonlOutputName && !output.problem.empty() &&
        !settings_.has_live_camera()) {
      settings_.jsonl.clear();
      outputs_.apply(settings_);
      throw Error(output.problem);
    }
  }
  log_output_news();
  listen();
}

void Daemon::log_output_news() {
  for (const OutputStatus& output : outputs_.status()) {
    OutputNews& news =
        output_news_.try_emplace(output.name, OutputNews{LimitedLog(output.name)}).first->second;
    const bool has_dropped = std::exchange(news.dropped, output.dropped) < output.dropped;
    if (std::exchange(news.problem, output.problem) != output.problem) {
      const bool works = output.problem.empty();
      news.log.write(works ? LogLevel::kInfo : LogLevel::kError,
                     works ? "working again" : output.problem);
    } else if (has_dropped && output.problem.empty()) {
      news.log.write(LogLevel::kWarning,
                     "too slow; frames lost so far: " + std::to_string(output.dropped));
    }
  }
}

bool Daemon::is_finished() const {
  return std::ranges::all_of(pipelines_, &Pipeline::is_finished) &&
         std::ranges::all_of(outputs_.status(), std::logical_not(), &OutputStatus::queued);
}

void Daemon::stop() {
  for (const auto& pipeline : pipelines_) pipeline->request_stop();
  for (const auto& pipeline : pipelines_) pipeline->stop();
  outputs_.close();
  websocket_.close();
  log_output_news();
}

ServiceStatus Daemon::status() const {
  ServiceStatus status;
  status.version = TAGD_VERSION;
  status.uptime_s = to_ms(monotonic_now() - start_time_) / 1e3;
  status.outputs = outputs_.status();
  poses_.add_to(status);
  const std::lock_guard lock(mutex_);
  status.settings_problem = settings_problem_;
  if (is_asked_to_listen_) status.outputs.push_back(websocket_.status());
  for (const auto& pipeline : pipelines_) {
    status.cameras.push_back(pipeline->status());
    status.is_stalled = status.is_stalled || pipeline->is_stalled();
  }
  return status;
}

std::optional<ListenAddress> Daemon::http_address() const {
  return http_ ? std::optional(http_->address()) : std::nullopt;
}

}  // namespace tagd
