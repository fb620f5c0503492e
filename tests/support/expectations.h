#pragma once

#include <chrono>
#include <string>
#include <thread>

namespace tagd {

/// Whether the condition comes true within a minute, which even a swamped machine can manage.
[[nodiscard]] bool eventually(const auto& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

/// The message of the exception that `work` throws, or nothing.
template <typename Exception>
std::string message_of(const auto& work) {
  try {
    work();
  } catch (const Exception& error) {
    return error.what();
  }
  return "";
}

}  // namespace tagd
