#include "outputs/networktables/networktables.h"

#include <utility>

#include "base/clock.h"

namespace tagd {
namespace {

/// A robot program that still excludes tags says so within this time of a new connection.
constexpr int kTicksToRepeatExclusions = std::chrono::seconds(1) / NtLink::kTick;

}  // namespace

NetworkTables::NetworkTables(NetworkTablesOptions options, RobotInputs inputs)
    : options_(std::move(options)),
      inputs_(std::move(inputs)),
      watched_inputs_{inputs_.add_heading, std::bind_front(&NetworkTables::exclude_tags, this),
                      inputs_.switch_recording},
      status_{.name = "networktables", .problem = {}, .state = "connecting"},
      link_(options_.servers, *this) {}

void NetworkTables::publish(const FrameReport& report, std::chrono::nanoseconds captured) {
  {
    const std::lock_guard lock(mutex_);
    const bool is_away = is_closed_ || !status_.problem.empty();
    const bool is_full = queue_.size() == kMaxQueuedResults;
    if (is_away || is_full) ++status_.dropped;
    if (is_away) return;
    if (is_full) queue_.pop_front();
    queue_.push_back({report, captured});
  }
  link_.flush();
}

void NetworkTables::note_cameras(std::vector<CameraStatus> cameras) {
  const std::lock_guard lock(mutex_);
  cameras_ = std::move(cameras);
}

void NetworkTables::close(std::chrono::milliseconds patience) {
  {
    std::unique_lock lock(mutex_);
    is_drained_.wait_for(lock, patience, [&] { return queue_.empty() && !is_sending_result_; });
  }
  link_.close();
  tables_.reset();
  const std::lock_guard lock(mutex_);
  is_closed_ = true;
  drop_results();
}

OutputStatus NetworkTables::status() const {
  const std::lock_guard lock(mutex_);
  OutputStatus status = status_;
  status.queued = std::ssize(queue_) + is_sending_result_;
  return status;
}

void NetworkTables::on_connected(const HostPort& server) {
  server_ = server;
  session_.emplace();
}

void NetworkTables::on_tick() {
  session_->ask_for_time();
  if (!tables_) return;
  count_malformed(tables_->take_pongs());
  if (ticks_until_exclusions_lapse_ > 0 && --ticks_until_exclusions_lapse_ == 0) exclude_tags({});
  // A server that answers but does not read must not make these pile up.
  if (session_->has_unsent_values()) return;
  std::unique_lock lock(mutex_);
  const std::optional<std::vector<CameraStatus>> cameras = std::exchange(cameras_, std::nullopt);
  lock.unlock();
  if (cameras) tables_->publish_health(*cameras);
}

void NetworkTables::on_message(std::string_view bytes, bool is_text) {
  count_malformed(is_text ? session_->take_text(bytes)
                          : session_->take_binary(bytes, monotonic_now()));
  if (!tables_ && session_->clock().is_settled()) start_publishing();
}

void NetworkTables::start_publishing() {
  tables_.emplace(*session_, options_, server_);
  subscribe_to_robot(*session_, options_.table, watched_inputs_);
  ticks_until_exclusions_lapse_ = kTicksToRepeatExclusions;
  const std::lock_guard lock(mutex_);
  status_.problem.clear();
  status_.state = "connected to " + to_string(server_);
}

void NetworkTables::exclude_tags(std::vector<int> ids) {
  ticks_until_exclusions_lapse_ = 0;
  inputs_.exclude_tags(std::move(ids));
}

void NetworkTables::on_problem(const std::string& problem, bool is_malformed) {
  tables_.reset();
  session_.reset();
  const std::lock_guard lock(mutex_);
  status_.state = "connecting";
  status_.problem = problem;
  status_.malformed += is_malformed;
  drop_results();
}

/// Under the lock.
void NetworkTables::drop_results() {
  status_.dropped += std::ssize(queue_) + std::exchange(is_sending_result_, false);
  queue_.clear();
  is_drained_.notify_all();
}

std::optional<NtMessage> NetworkTables::next_message() {
  if (std::optional<NtMessage> message = session_->next_message(monotonic_now())) return message;
  const std::optional<Result> result = tables_ ? finish_result_and_take_next() : std::nullopt;
  if (!result) return std::nullopt;
  tables_->publish(result->report, result->captured, sequences_[result->report.source]++);
  return session_->next_message(monotonic_now());
}

std::optional<NetworkTables::Result> NetworkTables::finish_result_and_take_next() {
  const std::lock_guard lock(mutex_);
  status_.written += std::exchange(is_sending_result_, !queue_.empty());
  if (queue_.empty()) {
    is_drained_.notify_all();
    return std::nullopt;
  }
  Result result = std::move(queue_.front());
  queue_.pop_front();
  return result;
}

void NetworkTables::count_malformed(int count) {
  const std::lock_guard lock(mutex_);
  status_.malformed += count;
}

}  // namespace tagd
