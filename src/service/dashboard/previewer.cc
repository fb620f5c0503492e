#include "service/dashboard/previewer.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/log.h"
#include "base/system/thread_priority.h"
#include "formats/image/png_encoder.h"
#include "service/dashboard/picture.h"
#include "service/dashboard/preview_message.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kBusyTick = 15ms;
constexpr auto kIdleTick = 200ms;
constexpr auto kSnapshotTime = 3s;

}  // namespace

Previewer::Previewer() : thread_(std::bind_front(&Previewer::work, this)) {}

void Previewer::offer(const Publication& publication) {
  if (!is_wanted()) return;
  const std::unique_lock lock(slots_mutex_, std::try_to_lock);
  if (!lock) return;
  Slot& slot = slots_[publication.report.source];
  const std::chrono::nanoseconds now = monotonic_now();
  if (slot.sample || now < slot.due) return;
  slot.due = std::max(slot.due + kInterval, now + kInterval / 2);
  slot.sample = {publication.frame.buffer, publication.report};
}

HttpAnswer Previewer::snapshot(const std::string& camera) {
  const auto requests = requests_.lock();
  if (requests->size() == kMaxWaitingSnapshots)
    return refusal(503, "too many snapshots are waiting");
  requests->push_back({camera, monotonic_now() + kSnapshotTime});
  has_requests_ = true;
  return requests->back().response.get_future();
}

void Previewer::work(const std::stop_token& stop) {
  pthread_setname_np(pthread_self(), "previewer");
  lower_this_threads_priority();
  const auto is_late = [](const SnapshotRequest& any) { return any.deadline < monotonic_now(); };
  while (!stop.stop_requested()) {
    for (const Sample& sample : take_samples()) {
      try {
        encode_and_send(sample);
      } catch (const std::exception& error) {
        log_debug(sample.report.source + ": no preview: " + error.what());
      }
    }
    for (SnapshotRequest& late : take_requests(is_late)) {
      late.response.set_value(refusal(504, "the camera gave no frame"));
    }
    sleep_until(monotonic_now() + (is_wanted() ? kBusyTick : kIdleTick), stop);
  }
}

void Previewer::encode_and_send(const Sample& sample) {
  const GrayView gray = gray_of(sample.buffer->on_host(pool_).view, gray_storage_);
  std::vector<SnapshotRequest> requests =
      take_requests([&](const SnapshotRequest& one) { return one.camera == sample.report.source; });
  if (!requests.empty()) {
    const HttpResponse response = {.content_type = "image/png", .body = encode_png(gray)};
    for (SnapshotRequest& request : requests) request.response.set_value(response);
  }
  streams_.show(sample.report.source, gray);
  if (!channel_.has_clients()) return;
  channel_.send(
      [message = preview_message(gray, sample.report)]() mutable { return std::move(message); });
}

std::vector<Previewer::Sample> Previewer::take_samples() {
  std::vector<Sample> samples;
  const std::lock_guard lock(slots_mutex_);
  for (auto& [camera, slot] : slots_) {
    if (slot.sample) samples.push_back(*std::exchange(slot.sample, std::nullopt));
  }
  return samples;
}

std::vector<Previewer::SnapshotRequest> Previewer::take_requests(
    const std::function<bool(const SnapshotRequest&)>& is_chosen) {
  std::vector<SnapshotRequest> chosen;
  const auto requests = requests_.lock();
  for (SnapshotRequest& request : std::exchange(*requests, {})) {
    (is_chosen(request) ? chosen : *requests).push_back(std::move(request));
  }
  has_requests_ = !requests->empty();
  return chosen;
}

}  // namespace tagd
