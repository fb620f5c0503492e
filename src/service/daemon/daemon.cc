#include "service/daemon/daemon.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "service/http/routes.h"

namespace tagd {
namespace {

std::string directions_to(ListenAddress address) {
  const bool is_any = address.host == "0.0.0.0" || address.host == "::";
  if (is_any) address.host = address.host == "::" ? "::1" : "127.0.0.1";
  return "http://" + to_string(address) +
         (is_any ? "/ and at this machine's other addresses" : "/");
}

}  // namespace

Daemon::Daemon(SettingsLoader load, CameraOpener open)
    : load_(std::move(load)), open_camera_(std::move(open)) {
  load_and_apply();
}

void Daemon::reload() {
  std::string problem;
  try {
    load_and_apply();
    log_info("reloaded the settings");
  } catch (const Error& error) {
    problem = error.what();
    log_error(problem + "; the old settings stay in force");
  }
  const std::lock_guard lock(mutex_);
  settings_problem_ = problem;
}

void Daemon::load_and_apply() {
  Settings settings = load_();
  OverrideFile file = desk_.read(settings);
  apply(std::move(settings), file.overrides);
  if (file.overrides != Overrides()) {
    log_info(file.path.string() + " overrides the settings: " + to_json(file.overrides));
  }
  desk_.adopt(std::move(file));
  listen();
}

void Daemon::apply(Settings settings, const Overrides& overrides) {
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
      all.push_back(added.emplace_back(
          std::make_shared<Pipeline>(camera, tuner_.opener_for(camera.name, open_camera_),
                                     std::bind_front(&Daemon::publish, this), &poses_)));
    }
  }
  // The last of those, so that a failed start leaves an old file alone.
  outputs_.apply(overridden(settings, overrides));

  set_log_level(settings.log_level);
  poses_.apply(settings);
  tuner_.set(overrides);
  dashboard_.note_settings(settings);
  {
    const std::lock_guard lock(mutex_);
    pipelines_ = std::move(all);
    is_asked_to_listen_ = settings.listen.has_value();
  }
  for (const auto& pipeline : retired) pipeline->request_stop();
  for (const auto& pipeline : retired) pipeline->stop();  // Frees the device for its successor.
  for (const auto& pipeline : added) pipeline->start();
  if (settings.listen != settings_.listen || settings.token != settings_.token ||
      settings.allowed_hosts != settings_.allowed_hosts) {
    http_.reset();
    websocket_.dismiss_clients();
    dashboard_.dismiss_viewers();
  }
  settings_ = std::move(settings);
}

Overrides Daemon::apply_change(const std::string& patch) {
  Overrides after = patched(desk_.file().overrides, patch);
  const Overrides asked = patched({}, patch);
  check_overrides(asked, settings_);
  // Switching recording back is an undo.
  if (after.is_recording == (settings_.record && settings_.is_recording))
    after.is_recording.reset();
  // A recorder that the page made is only paused, since closing it would wait for the disk.
  Overrides in_force = after;
  if (!settings_.record && outputs_.has_recorder())
    in_force.is_recording = after.is_recording.value_or(false);
  outputs_.apply(overridden(settings_, in_force));
  if (asked.is_recording) outputs_.switch_recording(*asked.is_recording);  // A robot may have.
  tuner_.set(after);
  log_debug("the overrides are now " + to_json(after));
  return after;
}

void Daemon::publish(const Publication& publication) {
  websocket_.publish(publication);  // First, so that its thread wakes while the others write.
  outputs_.publish(publication);
  dashboard_.publish(publication);
}

/// A port that is taken, or an address that comes late at boot, must not stop detection.
void Daemon::listen() {
  if (http_ || !settings_.listen) return;
  try {
    const Access access(*settings_.listen, settings_.token, settings_.allowed_hosts);
    std::vector<Route> routes = status_routes([this] { return status(); });
    std::ranges::move(dashboard_.routes(access), std::back_inserter(routes));
    routes.push_back(websocket_.route());
    http_.emplace(*settings_.listen, router(std::move(routes), access));
    listen_problem_.clear();
    log_info("the dashboard is at " + directions_to(http_->address()));
  } catch (const Error& error) {
    if (std::exchange(listen_problem_, error.what()) == error.what()) return;
    log_warning(listen_problem_ + "; trying again");
  }
}

void Daemon::tend() {
  for (const auto& pipeline : pipelines_) pipeline->check();
  desk_.serve_next(std::bind_front(&Daemon::apply_change, this));
  if (settings_.networktables) outputs_.note_cameras(status().cameras);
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
