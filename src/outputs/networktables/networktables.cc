#include "outputs/networktables/networktables.h"

#include <utility>

#include "base/clock.h"

namespace tagd {
namespace {

Outputs open_link(const Settings& settings, RobotInputLog& inputs) {
  if (settings.values[kNetworkTables.server].empty()) return {};
  return {std::make_shared<NetworkTables>(networktables_options(settings.values), inputs)};
}

void complete(Settings& settings) {
  const SettingValues& values = settings.values;
  settings.has_robot = !values[kNetworkTables.server].empty();
  for (const SettingRow* row : kNetworkTables.rows) {
    if (!values.has(*row) || values.has(kNetworkTables.server)) continue;
    values.fail(*row, values.origin(*row) == Origin::kFlag
                          ? "it needs --networktables"
                          : "networktables needs a server: a team's number or a host");
  }
}

}  // namespace

OutputKind networktables_output() {
  return {
      .rows = kNetworkTables.rows, .open = open_link, .complete = complete, .feeds_a_robot = true};
}

NetworkTables::NetworkTables(NetworkTablesOptions options, RobotInputLog& inputs)
    : options_(std::move(options)),
      inputs_(inputs),
      status_{.name = "networktables", .problem = {}, .state = "connecting"},
      link_(options_.servers, *this) {}

void NetworkTables::publish(const Publication& publication) {
  {
    const std::lock_guard lock(mutex_);
    const bool is_away = is_closed_ || !status_.problem.empty();
    if (is_away || !queue_.push_over_oldest(
                       {publication.report, publication.captured, publication.robot.time_us}))
      ++status_.dropped;
    if (is_away) return;
  }
  link_.flush();
}

void NetworkTables::notify(const Event& event) {
  if (const auto* tick = std::get_if<StatusTick>(&event))
    unsent_health_.replace(Health{tick->cameras, tick->setup, tick->http_address});
  const auto* applied = std::get_if<SettingsApplied>(&event);
  if (applied == nullptr) return;
  std::vector<std::string> names;
  for (const CameraSettings& camera : applied->settings.cameras) names.push_back(camera.name);
  camera_names_.replace(std::move(names));
  // Nobody is left who could take these back.
  if (applied->settings.values[kNetworkTables.server].empty()) {
    inputs_.add(ExcludedTags{monotonic_now(), {}});
    inputs_.forget_mounts_and_layout();
  }
}

void NetworkTables::close() {
  if (const std::lock_guard lock(mutex_); std::exchange(is_closing_, true)) return;
  link_.flush();
  {
    std::unique_lock lock(mutex_);
    is_drained_.wait_for(lock, kOutputClosingTime, [&] {
      return queue_.size() == 0 && !is_sending_result_ && !has_waiting_poses_;
    });
  }
  link_.close();
  tables_.reset();
  feed_.reset();
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  drop_results();
}

std::optional<OutputStatus> NetworkTables::status() const {
  const std::lock_guard lock(mutex_);
  OutputStatus status = status_;
  status.queued = std::ssize(queue_) + is_sending_result_;
  return status;
}

void NetworkTables::on_connected(const HostPort& server, const std::string& own_host) {
  server_ = server;
  own_host_ = own_host;
  session_.emplace();
}

void NetworkTables::on_tick() {
  session_->ask_for_time();
  if (!tables_) return;
  count_malformed(tables_->take_pongs());
  feed_->follow_mounts(camera_names_.copy());
  feed_->tick();
  // A server that answers but does not read must not make these pile up.
  if (session_->has_unsent_values()) return;
  if (const auto health = unsent_health_.replace(std::nullopt)) {
    const auto& [cameras, setup, address] = *health;
    tables_->publish_health(cameras, setup,
                            address ? reachable_address(*address, own_host_) : std::nullopt);
  }
}

void NetworkTables::on_message(std::string_view bytes, bool is_text) {
  count_malformed(is_text ? session_->take_text(bytes)
                          : session_->take_binary(bytes, monotonic_now()));
  if (!tables_ && session_->clock().is_settled()) start_publishing();
  if (feed_) feed_->note_contact();
}

void NetworkTables::start_publishing() {
  tables_.emplace(*session_, options_, server_);
  feed_.emplace(*session_, options_.table, inputs_).follow_mounts(camera_names_.copy());
  const std::lock_guard lock(mutex_);
  status_.problem.clear();
  status_.state = "connected to " + to_string(server_);
}

void NetworkTables::on_problem(const std::string& problem, bool is_malformed) {
  tables_.reset();
  feed_.reset();
  session_.reset();
  const std::lock_guard lock(mutex_);
  status_.state = "connecting";
  status_.problem = problem;
  status_.malformed += is_malformed;
  drop_results();
}

/// Under the lock.
void NetworkTables::drop_results() {
  status_.dropped += std::exchange(is_sending_result_, false);
  has_waiting_poses_ = false;
  while (queue_.try_pop()) ++status_.dropped;
  is_drained_.notify_all();
}

std::optional<NtMessage> NetworkTables::next_message() {
  if (std::optional<NtMessage> message = session_->next_message(monotonic_now())) return message;
  if (!tables_) return std::nullopt;
  if (const std::optional<Result> result = finish_result_and_take_next())
    tables_->publish(result->report, result->captured, result->stamp_us,
                     sequences_[result->report.source]++);
  publish_due_poses();
  return session_->next_message(monotonic_now());
}

void NetworkTables::publish_due_poses() {
  const std::lock_guard lock(mutex_);
  status_.overtaken += tables_->publish_due_poses(is_closing_ && queue_.size() == 0);
  has_waiting_poses_ = tables_->has_waiting_poses() || session_->has_unsent_values();
  if (!has_waiting_poses_) is_drained_.notify_all();
}

std::optional<NetworkTables::Result> NetworkTables::finish_result_and_take_next() {
  const std::lock_guard lock(mutex_);
  std::optional<Result> result = queue_.try_pop();
  status_.written += std::exchange(is_sending_result_, result.has_value());
  return result;
}

void NetworkTables::count_malformed(int count) {
  const std::lock_guard lock(mutex_);
  status_.malformed += count;
}

}  // namespace tagd
