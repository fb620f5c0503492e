#include "service/daemon/daemon.h"

#include <algorithm>

#include "outputs/recording/record_table.h"
#include "pipeline/settings/detector_table.h"
#include "pipeline/settings/pose_table.h"
#include "pipeline/settings/service_table.h"
#include "service/http/routes.h"

namespace tagd {

Daemon::Daemon(SettingsLoader load, GpuProbe probe_gpu, SetupTools tools)
    : load_(std::move(load)),
      probe_gpu_(std::move(probe_gpu)),
      robot_inputs_([this](const RobotInput& input) {
        std::visit([this](const auto& event) { outputs_.notify(event); }, input);
        setup_.notify(input);
      }),
      setup_(std::move(tools), overrides_) {
  adopt(load_());
}

void Daemon::reload() {
  std::string problem;
  try {
    adopt(load_());
    log_info("reloaded the settings");
  } catch (const Error& error) {
    problem = error.what();
    log_error(problem + "; the old settings stay in force");
  }
  settings_problem_.replace(problem);
}

void Daemon::take_setup_change() {
  setup_.hand_over([this](Settings settings) {
    adopt(std::move(settings));
    settings_problem_.replace({});
  });
}

void Daemon::adopt(Settings settings) {
  const OverrideFile file = overrides_.read(settings);
  apply(overridden(settings, file.overrides), {});
  loaded_ = std::move(settings);
  if (file.overrides != Overrides()) {
    log_info(file.path.string() + " overrides the settings: " + to_json(file.overrides));
  }
  overrides_.adopt(file);
  listen();
}

Overrides Daemon::apply_patch(const std::string& patch) {
  const Overrides asked = patched({}, patch);
  check_overrides(asked, loaded_);
  Overrides after = without_undone(patched(overrides_.file().overrides, patch), loaded_);
  apply(overridden(loaded_, after), overridden_daemon_rows(asked));
  log_debug("the overrides are now " + to_json(after));
  return after;
}

/// Returns the GPU's problem if it has put cameras on the CPU. Files are left alone, since a move
/// would play them again from their start.
std::string Daemon::spare_an_unready_gpu(Settings& settings) {
  const auto may_choose = [](const CameraSettings& camera) {
    return camera.values[kDetector.backend] == Backend::kAuto;
  };
  if (!probe_gpu_ || !std::ranges::all_of(settings.cameras, &CameraSettings::is_live) ||
      std::ranges::none_of(settings.cameras, may_choose)) {
    return {};
  }
  if (!gpu_watch_) gpu_watch_.emplace(probe_gpu_);
  std::string problem = gpu_watch_->problem();
  if (problem.empty()) return {};
  for (CameraSettings& camera : settings.cameras) {
    if (may_choose(camera)) camera.values.set(kDetector.backend, Backend::kCpu);
  }
  settings.warnings.push_back(problem + "; searching on the CPU until the GPU can be used");
  return problem;
}

void Daemon::follow_the_gpu() {
  if (running_.lock()->gpu_problem.empty()) return;
  const std::string problem = gpu_watch_->problem();
  running_.lock()->gpu_problem = problem;
  if (!problem.empty()) return;
  log_info("the GPU can be used now, so the cameras start again on it");
  apply(overridden(loaded_, overrides_.file().overrides), {});
}

void Daemon::apply(Settings settings, const Rows& asked) {
  const std::string gpu_problem = spare_an_unready_gpu(settings);
  // All that can fail comes first, and disturbs nothing that runs.
  const PipelineLinks links = {fusion_, robot_inputs_, [this](const Publication& publication) {
                                 outputs_.publish(publication);
                                 dashboard_.publish(publication);
                                 no_tag_watch_.publish(publication);
                                 setup_.publish(publication);
                               }};
  const std::vector<std::vector<CameraSettings>> groups = grouped_for_pipelines(settings.cameras);
  Pipelines retired = running_.lock()->pipelines;
  Pipelines added;
  Running running = {{}, {}, settings.poses[kPoses.exclude_tags], gpu_problem, settings.left_out};
  for (const CameraSettings& camera : settings.cameras) running.camera_names.push_back(camera.name);
  for (const std::vector<CameraSettings>& cameras : groups) {
    const auto kept =
        std::ranges::find_if(retired, [&](const auto& old) { return old->can_apply(cameras); });
    if (kept == retired.end()) {
      running.pipelines.push_back(added.emplace_back(std::make_shared<Pipeline>(cameras, links)));
    } else {
      running.pipelines.push_back(*kept);
      retired.erase(kept);
    }
  }
  // The last of those, so that a failed start leaves an old file alone.
  outputs_.apply(settings, asked);

  set_log_level(settings.values[kService.log_level]);
  log_new_warnings(settings);
  fusion_.apply(settings.poses);
  no_tag_watch_.apply(settings);
  dashboard_.apply(settings);
  setup_.apply(settings);
  reviews_.set_folder(settings.values[kRecord.folder]);
  for (std::size_t i = 0; i < groups.size(); ++i) running.pipelines[i]->apply(groups[i]);
  running_.replace(std::move(running));
  for (const auto& pipeline : retired) pipeline->request_stop();
  for (const auto& pipeline : retired) pipeline->stop();  // Frees the device for its successor.
  for (const auto& pipeline : added) pipeline->start();

  if (settings.values.differs(applied_, Restart::kServer)) {
    http_.reset();
    outputs_.notify(ServerClosed{});
    dashboard_.dismiss_viewers();
  }
  applied_ = settings.values;
}

void Daemon::log_new_warnings(const Settings& settings) {
  std::vector<std::string> warnings = settings.warnings;
  const auto plays_files = [](const CameraSettings& camera) { return !camera.files.empty(); };
  if (outputs_.feeds_a_robot() && std::ranges::any_of(settings.cameras, plays_files)) {
    warnings.emplace_back(
        "this replay goes to the robot, which will take its old poses for live ones; "
        "'tagd detect --config=FILE' replays without sending anything");
  }
  for (const std::string& warning : warnings) {
    if (std::ranges::count(warnings_, warning) == 0) log_warning(warning);
  }
  warnings_ = std::move(warnings);
}

void Daemon::log_setup_news() {
  for (const std::string& news : fusion_.take_news()) log_warning(news);
}

/// A port that is taken, or an address that comes late at boot, must not stop detection.
void Daemon::listen() {
  const std::optional<HostPort>& address = applied_[kService.listen];
  if (http_ || !address) return;
  const Access access(*address, applied_[kService.token], applied_[kService.allowed_hosts]);
  std::vector<Route> own_routes = status_routes([this] { return status(); });
  std::ranges::move(dashboard_.routes(access), std::back_inserter(own_routes));
  std::ranges::move(setup_.routes(), std::back_inserter(own_routes));
  std::ranges::move(reviews_.routes(), std::back_inserter(own_routes));
  try {
    http_.emplace(*address, [this, access, own_routes](const HttpRequest& request) {
      std::vector<Route> routes = own_routes;
      std::ranges::move(outputs_.routes(), std::back_inserter(routes));
      return dispatch(routes, access, request);
    });
    listen_problem_.clear();
    log_info("the dashboard is at " + directions_to(http_->address()));
    if (loaded_.cameras.empty())
      log_info("there is no camera yet; add one at " + directions_to(http_->address(), "setup/"));
  } catch (const Error& error) {
    if (std::exchange(listen_problem_, error.what()) == error.what()) return;
    log_warning(listen_problem_ + "; trying again");
  }
}

void Daemon::poll() {
  for (const auto& pipeline : running_.copy().pipelines) pipeline->check();
  overrides_.apply_next(std::bind_front(&Daemon::apply_patch, this));
  follow_the_gpu();
  machine_watch_.poll(applied_[kRecord.folder]);
  tell_outputs_of_cameras();
  outputs_.report_news(true);
  log_setup_news();
  no_tag_watch_.poll();
  listen();
}

void Daemon::tell_outputs_of_cameras() {
  const ServiceStatus now = status();
  const std::vector<CameraStatus>& cameras = now.cameras;
  decltype(told_states_) states;
  for (const CameraStatus& camera : cameras) {
    states[camera.name] = {camera.state, camera.outages};
    if (states[camera.name] != told_states_[camera.name]) outputs_.notify(CameraChanged{camera});
  }
  told_states_ = std::move(states);
  outputs_.notify(StatusTick{cameras, now.setup, http_address()});
}

bool Daemon::is_finished() const {
  const Pipelines pipelines = running_.copy().pipelines;
  return !pipelines.empty() && std::ranges::all_of(pipelines, &Pipeline::is_finished) &&
         std::ranges::all_of(outputs_.status(), std::logical_not(), &OutputStatus::queued);
}

void Daemon::stop() {
  const Pipelines pipelines = running_.copy().pipelines;
  for (const auto& pipeline : pipelines) pipeline->request_stop();
  for (const auto& pipeline : pipelines) pipeline->stop();
  tell_outputs_of_cameras();
  outputs_.close();
  outputs_.report_news(false);
  log_setup_news();
}

ServiceStatus Daemon::status() const {
  ServiceStatus status;
  status.version = TAGD_VERSION;
  status.uptime_s = to_ms(monotonic_now() - start_time_) / 1e3;
  status.settings_problem = settings_problem_.copy();
  status.outputs = outputs_.status();
  status.setup = fusion_.status();
  status.machine = machine_watch_.status();

  const auto running = running_.lock();
  status.gpu_problem = running->gpu_problem;
  status.excluded_tags = united(running->excluded_by_settings, robot_inputs_.excluded_ids());
  for (const auto& pipeline : running->pipelines) {
    std::ranges::move(pipeline->status(), std::back_inserter(status.cameras));
    status.is_stalled = status.is_stalled || pipeline->is_stalled();
  }
  std::ranges::copy(running->warnings, std::back_inserter(status.setup.warnings));
  for (const CameraStatus& camera : status.cameras) {
    if (const std::string hint = no_tag_watch_.hint_for(camera.name); !hint.empty())
      status.setup.warnings.push_back(camera.name + ": " + hint);
  }
  std::ranges::sort(status.cameras, {}, [&](const CameraStatus& camera) {
    return std::ranges::find(running->camera_names, camera.name);
  });
  return status;
}

std::optional<HostPort> Daemon::http_address() const {
  return http_ ? std::optional(http_->address()) : std::nullopt;
}

}  // namespace tagd
