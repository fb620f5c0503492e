#include "service/dashboard/previewer.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <utility>

#include "base/clock.h"
#include "formats/image/png_encoder.h"
#include "service/dashboard/picture.h"
#include "service/dashboard/preview_message.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kBusyTick = 15ms;
constexpr auto kIdleTick = 200ms;
constexpr auto kSnapshotTime = 3s;

/// Low enough to give way, but not so low that a machine with no idle core shows no picture.
void lower_this_threads_priority() {
  constexpr int kNiceness = 10;
  const sched_param none = {};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &none);  // Its waking displaces nobody.
  setpriority(PRIO_PROCESS, gettid(), kNiceness);
}

}  // namespace

Previewer::Previewer() : thread_(std::bind_front(&Previewer::work, this)) {}

void Previewer::offer(const Publication& publication) {
  if (!is_wanted()) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock) return;
  const auto found = slots_.find(publication.report.source);
  if (found == slots_.end()) return;
  Slot& slot = found->second;
  const std::chrono::nanoseconds now = monotonic_now();
  if (slot.shot || now < slot.due) return;
  slot.due = std::max(slot.due + kInterval, now + kInterval / 2);
  slot.shot = {{publication.frame.memory, publication.frame.view}, publication.report, slot.lens};
}

void Previewer::note_settings(const Settings& settings) {
  std::map<std::string, Slot> slots;
  for (const CameraSettings& camera : settings.cameras) slots[camera.name] = {camera.detector.lens};
  const std::lock_guard lock(mutex_);
  slots_.swap(slots);
}

HttpAnswer Previewer::snapshot(const std::string& camera) {
  const std::lock_guard lock(mutex_);
  if (orders_.size() == kMaxOrders) return refusal(503, "too many snapshots are waiting");
  orders_.push_back({camera, monotonic_now() + kSnapshotTime});
  has_orders_ = true;
  return orders_.back().response.get_future();
}

void Previewer::work(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "previewer");
  lower_this_threads_priority();
  std::mutex sleeper;
  std::unique_lock asleep(sleeper);
  std::condition_variable_any alarm;
  while (!stop.stop_requested()) {
    for (const Shot& shot : take_shots()) {
      try {
        develop(shot);
      } catch (const std::exception& error) {
        log_debug(shot.report.source + ": no preview: " + error.what());
      }
    }
    for (Order& late :
         take_orders([](const Order& any) { return any.deadline < monotonic_now(); })) {
      late.response.set_value(refusal(504, "the camera gave no frame"));
    }
    alarm.wait_for(asleep, stop, is_wanted() ? kBusyTick : kIdleTick, [] { return false; });
  }
}

void Previewer::develop(const Shot& shot) {
  const GrayView gray = gray_of(shot.frame.view, gray_storage_);
  std::vector<Order> orders =
      take_orders([&](const Order& order) { return order.camera == shot.report.source; });
  if (!orders.empty()) {
    const HttpResponse response = {.content_type = "image/png", .body = encode_png(gray)};
    for (Order& order : orders) order.response.set_value(response);
  }
  if (!channel_.has_clients()) return;
  channel_.send([message = preview_message(gray, shot.report, shot.lens)]() mutable {
    return std::move(message);
  });
}

std::vector<Previewer::Shot> Previewer::take_shots() {
  std::vector<Shot> shots;
  const std::lock_guard lock(mutex_);
  for (auto& [camera, slot] : slots_) {
    if (slot.shot) shots.push_back(*std::exchange(slot.shot, std::nullopt));
  }
  return shots;
}

std::vector<Previewer::Order> Previewer::take_orders(
    const std::function<bool(const Order&)>& is_chosen) {
  std::vector<Order> chosen;
  const std::lock_guard lock(mutex_);
  for (Order& order : std::exchange(orders_, {})) {
    (is_chosen(order) ? chosen : orders_).push_back(std::move(order));
  }
  has_orders_ = !orders_.empty();
  return chosen;
}

}  // namespace tagd
