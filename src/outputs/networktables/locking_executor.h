#pragma once

#include <mutex>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.

#include <boost/asio/execution.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

namespace tagd {

/// Runs each handler under a mutex. Unlike a strand, that lets any thread that holds the mutex
/// start an operation itself, so a write leaves without waiting for the context's thread to wake.
class LockingExecutor {
 public:
  LockingExecutor(boost::asio::io_context& context, std::mutex& mutex)
      : context_(&context), mutex_(&mutex) {}

  template <typename Handler>
  void execute(Handler handler) const {
    boost::asio::post(*context_, [mutex = mutex_, handler = std::move(handler)]() mutable {
      const std::lock_guard lock(*mutex);
      Handler(std::move(handler))();  // What it owns dies under the lock too.
    });
  }

  [[nodiscard]] boost::asio::execution_context& query(
      boost::asio::execution::context_t /*property*/) const noexcept {
    return *context_;
  }

  static constexpr boost::asio::execution::blocking_t query(
      boost::asio::execution::blocking_t /*property*/) noexcept {
    return boost::asio::execution::blocking_t::never;
  }

  bool operator==(const LockingExecutor&) const = default;

 private:
  boost::asio::io_context* context_;
  std::mutex* mutex_;
};

}  // namespace tagd
