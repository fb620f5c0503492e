#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace tagd {

/// Hands items from thread to thread, in order. The producer chooses what a full queue does. Each
/// way to push returns false if an item was lost, as every item for a closed queue is.
template <typename Item>
class BoundedQueue {
 public:
  explicit BoundedQueue(std::size_t capacity) : capacity_(capacity) {}

  /// Waits for room. After a stop request it overfills instead, so that a producer can always
  /// hand over its last few items and end.
  bool push_when_free(Item item, const std::stop_token& stop = {}) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, stop, [&] { return is_closed_ || items_.size() < capacity_; });
    return append(std::move(item), lock);
  }

  /// Never waits: the oldest item makes room.
  bool push_over_oldest(Item item) {
    std::unique_lock lock(mutex_);
    const bool is_full = !is_closed_ && items_.size() >= capacity_;
    if (is_full) items_.pop_front();
    return append(std::move(item), lock) && !is_full;
  }

  /// Never waits: a full queue refuses the item.
  bool try_push(Item item) {
    std::unique_lock lock(mutex_);
    return items_.size() < capacity_ && append(std::move(item), lock);
  }

  /// Waits for an item. Nothing once the queue is both closed and empty.
  std::optional<Item> pop() {
    std::unique_lock lock(mutex_);
    has_item_.wait(lock, [&] { return is_closed_ || !items_.empty(); });
    return take_oldest();
  }

  std::optional<Item> try_pop() {
    const std::lock_guard lock(mutex_);
    return take_oldest();
  }

  [[nodiscard]] std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return items_.size();
  }

  /// Either side may close it.
  void close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    has_item_.notify_all();
    has_room_.notify_all();
  }

 private:
  bool append(Item item, std::unique_lock<std::mutex>& lock) {
    if (is_closed_) return false;
    items_.push_back(std::move(item));
    lock.unlock();  // Or the consumer would wake only to wait for the lock.
    has_item_.notify_one();
    return true;
  }

  std::optional<Item> take_oldest() {
    if (items_.empty()) return std::nullopt;
    Item item = std::move(items_.front());
    items_.pop_front();
    has_room_.notify_one();
    return item;
  }

  const std::size_t capacity_;
  mutable std::mutex mutex_;  ///< Guards all that follows.
  std::condition_variable has_item_;
  std::condition_variable_any has_room_;
  std::deque<Item> items_;
  bool is_closed_ = false;
};

}  // namespace tagd
