#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

#include "base/owned_file.h"

namespace tagd {

/// With 8 data bits, no parity and no flow control. Any thread may send.
class SerialPort {
 public:
  /// Runs on the port's own thread, and returns the reply, or nothing.
  using Receiver = std::function<std::string(std::string_view bytes)>;

  static bool takes_baud(int baud);

  /// Throws Error.
  SerialPort(std::filesystem::path device, int baud, Receiver receiver);

  /// Never waits. Throws Error.
  void send(std::string_view bytes);

  /// How long the line is still busy with what has been sent.
  [[nodiscard]] std::chrono::nanoseconds backlog() const;

  /// The device has gone, and must be opened again.
  [[nodiscard]] bool is_broken() const { return is_broken_; }

 private:
  void receive(const std::stop_token& stop);

  const std::filesystem::path device_;
  const std::chrono::nanoseconds byte_time_;
  const Receiver receiver_;
  const OwnedFile file_;
  std::atomic<bool> is_broken_ = false;
  mutable std::mutex mutex_;  ///< Guards writing, and the next.
  std::chrono::nanoseconds busy_until_ = {};
  std::jthread thread_;
};

}  // namespace tagd
