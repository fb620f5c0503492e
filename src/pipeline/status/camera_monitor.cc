#include "pipeline/status/camera_monitor.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"

namespace tagd {
namespace {

constexpr std::chrono::seconds kRateSpan{2};

/// A camera too slow for two results in that span is judged by its last two, while a third is due.
double recent_rate(std::vector<std::chrono::nanoseconds> times, std::chrono::nanoseconds now) {
  if (times.size() < 2) return 0;
  std::ranges::sort(times);
  const auto first = std::min(std::ranges::upper_bound(times, now - kRateSpan), times.end() - 2);
  const std::chrono::nanoseconds span = times.back() - *first;
  if (span.count() == 0 ||
      now - times.back() > std::max<std::chrono::nanoseconds>(kRateSpan, 2 * span))
    return 0;
  return 1e3 * static_cast<double>(times.end() - first - 1) / to_ms(span);
}

}  // namespace

CameraMonitor::CameraMonitor(std::string name, std::string backend) {
  status_.name = std::move(name);
  status_.backend = std::move(backend);
  window_.reserve(kWindowResults);
}

bool CameraMonitor::set_state(CameraState state, const std::string& problem) {
  const std::lock_guard lock(mutex_);
  if (state == status_.state && problem == status_.problem) return false;
  if (state == CameraState::kDown && status_.state != state) ++status_.outages;
  status_.state = state;
  status_.problem = problem;
  return true;
}

void CameraMonitor::set_facts(CameraFacts facts) {
  const std::lock_guard lock(mutex_);
  status_.facts = std::move(facts);
}

std::int64_t CameraMonitor::count_frames_in(std::int64_t count) {
  const std::lock_guard lock(mutex_);
  status_.frames_in += count;
  return status_.frames_in - 1;
}

void CameraMonitor::count_drops(const Drops& drops) {
  const std::lock_guard lock(mutex_);
  status_.drops += drops;
}

void CameraMonitor::count_result(std::chrono::nanoseconds captured,
                                 std::chrono::nanoseconds published, std::string_view decoder) {
  const std::lock_guard lock(mutex_);
  status_.decoder = decoder;
  if (window_.size() < kWindowResults) window_.emplace_back();
  window_[status_.results++ % kWindowResults] = {published, to_ms(published - captured)};
}

CameraStatus CameraMonitor::status(std::chrono::nanoseconds now) const {
  std::unique_lock lock(mutex_);
  CameraStatus status = status_;
  const std::vector<Result> window = window_;
  lock.unlock();  // The pipeline must not wait for the sorting.

  std::vector<double> latencies_ms;
  std::vector<std::chrono::nanoseconds> times;
  for (const Result& result : window) {
    latencies_ms.push_back(result.latency_ms);
    times.push_back(result.published);
  }
  status.latency_ms = percentiles_of(std::move(latencies_ms));
  status.fps = status.state == CameraState::kStreaming ? recent_rate(std::move(times), now) : 0;
  return status;
}

}  // namespace tagd
