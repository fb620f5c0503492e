#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "base/bounded_queue.h"
#include "base/clock.h"
#include "pipeline/output.h"
#include "pipeline/status/status.h"

namespace tagd {

/// The queue, the thread and the counts of an output.
template <typename Item>
class OutputWorker {
 public:
  /// Throws if it loses the item. The token asks it to give up any long wait.
  using Write = std::function<void(Item&, const std::stop_token&)>;

  /// For the caller's thread, while the worker has nothing to do. It never waits or throws, and
  /// says whether the item is done with; if not, the worker goes on from what it left.
  using WriteAtOnce = std::function<bool(Item&)>;

  /// How long a failure stays in the status after writing works again.
  static constexpr std::chrono::seconds kProblemTime{1};

  OutputWorker(std::string name, std::size_t capacity, Write write, WriteAtOnce at_once = {})
      : write_(std::move(write)), write_at_once_(std::move(at_once)), queue_(capacity) {
    status_.name = std::move(name);
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }
  OutputWorker(const OutputWorker&) = delete;
  OutputWorker& operator=(const OutputWorker&) = delete;
  ~OutputWorker() { close(); }

  void push_over_oldest(Item item) {
    const std::lock_guard lock(push_mutex_);
    if (admit(item) && !queue_.push_over_oldest(std::move(item))) count_out(false);
  }

  void push_when_free(Item item, const std::stop_token& stop) {
    std::unique_lock lock(push_mutex_);
    if (!admit(item)) return;
    // The rest of an item that has been started must come next, and the queue has room for it.
    if (status().queued > 1) lock.unlock();
    if (!queue_.push_when_free(std::move(item), stop)) count_out(false);
  }

  /// For an item that was not even made.
  void count_drop() {
    const std::lock_guard lock(mutex_);
    ++status_.dropped;
  }

  void close() {
    if (!thread_.joinable()) return;
    give_up_time_ = monotonic_now() + kOutputClosingTime;
    queue_.close();
    thread_.request_stop();
    thread_.join();
  }

  [[nodiscard]] OutputStatus status() const {
    const std::lock_guard lock(mutex_);
    return status_;
  }

 private:
  void work(const std::stop_token& stop) {
    while (std::optional<Item> item = queue_.pop()) {
      try {
        const bool is_wanted = has_time();
        if (is_wanted) write_(*item, stop);
        count_out(is_wanted);
      } catch (const std::exception& error) {
        count_out(false, error.what());
      }
    }
  }

  /// False if the item has been written already, which spares it the wait for a sleeping thread.
  bool admit(Item& item) {
    std::unique_lock lock(mutex_);
    const bool is_idle = status_.queued++ == 0;
    lock.unlock();
    const bool is_written = is_idle && write_at_once_ && has_time() && write_at_once_(item);
    if (is_written) count_out(true);
    return !is_written;
  }

  [[nodiscard]] bool has_time() const { return monotonic_now() < give_up_time_.load(); }

  void count_out(bool is_written, const char* problem = nullptr) {
    const std::lock_guard lock(mutex_);
    --status_.queued;
    ++(is_written ? status_.written : status_.dropped);
    if (problem != nullptr) {
      status_.problem = problem;
      problem_time_ = monotonic_now();
    } else if (is_written && monotonic_now() - problem_time_ > kProblemTime) {
      status_.problem.clear();
    }
  }

  Write write_;
  WriteAtOnce write_at_once_;
  std::mutex push_mutex_;  ///< Keeps an item that was begun at once ahead of all later ones.
  BoundedQueue<Item> queue_;
  mutable std::mutex mutex_;  ///< Guards the next two.
  OutputStatus status_;
  std::chrono::nanoseconds problem_time_ = {};
  std::atomic<std::chrono::nanoseconds> give_up_time_ = std::chrono::nanoseconds::max();
  std::jthread thread_;
};

}  // namespace tagd
