#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "daemon/bounded_queue.h"
#include "status/clock.h"
#include "status/status.h"

namespace tagd {

/// The queue, the thread and the counts of an output.
template <typename Item>
class OutputWorker {
 public:
  /// Throws if it loses the item. The token asks it to give up any long wait.
  using Write = std::function<void(Item&, const std::stop_token&)>;

  /// How long closing goes on writing.
  static constexpr std::chrono::milliseconds kClosingTime{500};
  /// How long a failure stays in the status after writing works again.
  static constexpr std::chrono::seconds kProblemTime{1};

  OutputWorker(std::string name, std::size_t capacity, Write write)
      : write_(std::move(write)), queue_(capacity) {
    status_.name = std::move(name);
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }
  OutputWorker(const OutputWorker&) = delete;
  OutputWorker& operator=(const OutputWorker&) = delete;
  ~OutputWorker() { close(); }

  void push_over_oldest(Item item) {
    count_in();
    if (!queue_.push_over_oldest(std::move(item))) count_out(false);
  }

  void push_when_free(Item item, const std::stop_token& stop) {
    count_in();
    if (!queue_.push_when_free(std::move(item), stop)) count_out(false);
  }

  /// For an item that was not even made.
  void count_drop() {
    const std::lock_guard lock(mutex_);
    ++status_.dropped;
  }

  void close() {
    if (!thread_.joinable()) return;
    give_up_time_ = monotonic_now() + kClosingTime;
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
        const bool has_time = monotonic_now() < give_up_time_.load();
        if (has_time) write_(*item, stop);
        count_out(has_time);
      } catch (const std::exception& error) {
        count_out(false, error.what());
      }
    }
  }

  void count_in() {
    const std::lock_guard lock(mutex_);
    ++status_.queued;
  }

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
  BoundedQueue<Item> queue_;
  mutable std::mutex mutex_;
  OutputStatus status_;
  std::chrono::nanoseconds problem_time_ = {};
  std::atomic<std::chrono::nanoseconds> give_up_time_ = std::chrono::nanoseconds::max();
  std::jthread thread_;
};

}  // namespace tagd
