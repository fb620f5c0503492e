#pragma once

#include <mutex>
#include <utility>

namespace tagd {

/// A value and the lock that guards it. There is no way to the value without the lock.
template <typename Value>
class Guarded {
 public:
  /// Holds the lock for as long as it exists.
  template <typename Held>
  class Access {
   public:
    Access(std::mutex& mutex, Held& value) : lock_(mutex), value_(value) {}

    Held& operator*() const { return value_; }
    Held* operator->() const { return &value_; }

   private:
    std::lock_guard<std::mutex> lock_;
    Held& value_;
  };

  explicit Guarded(Value value = {}) : value_(std::move(value)) {}

  Access<Value> lock() { return {mutex_, value_}; }
  [[nodiscard]] Access<const Value> lock() const { return {mutex_, value_}; }

  [[nodiscard]] Value copy() const { return *lock(); }

  /// Returns the old value, which so dies outside the lock.
  Value replace(Value value) { return std::exchange(*lock(), std::move(value)); }

 private:
  mutable std::mutex mutex_;
  Value value_;
};

}  // namespace tagd
