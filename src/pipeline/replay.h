#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <stop_token>

namespace tagd {

/// Lets the threads that replay a robot's cameras take their turns as they were recorded. A camera
/// goes on once no other can still bring an earlier turn, so frames that are missing stop nobody.
class ReplayOrder {
 public:
  /// Before any camera starts. A camera is any address that no other has.
  void join(const void* camera) {
    const std::lock_guard lock(mutex_);
    turns_[camera] = -1;
  }

  /// At its end, or when it turns out to have no recorded turns.
  void leave(const void* camera) {
    const std::lock_guard lock(mutex_);
    if (turns_.erase(camera) > 0) changed_.notify_all();
  }

  /// The turn lasts until the camera waits again or leaves. One that has not joined never waits.
  void wait_for_turn(const void* camera, std::int64_t turn, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!turns_.contains(camera)) return;
    turns_[camera] = turn;
    changed_.notify_all();
    changed_.wait(lock, stop, [&] {
      return std::ranges::none_of(turns_, [&](const auto& other) { return other.second < turn; });
    });
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<const void*, std::int64_t> turns_;
};

}  // namespace tagd
