#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace tagd {

/// A stand-in NetworkTables server on a port of 127.0.0.1, for one client at a time. It is for
/// what the real one cannot be made to do; tests/interop has the real one.
class FakeRobot {
 public:
  static constexpr std::chrono::hours kClockLead{1000};
  static constexpr const char* kUsualProtocol = "v4.1.networktables.first.wpi.edu";

  struct Value {
    std::int64_t time_us;
    std::chrono::nanoseconds arrival;  ///< Of the last byte of its message.
  };

  /// If it spins, no time passes between a message's arrival and its notice. Port 0 is a free one.
  explicit FakeRobot(std::string protocol = kUsualProtocol, bool spins = false,
                     std::uint16_t port = 0);
  FakeRobot(const FakeRobot&) = delete;
  FakeRobot& operator=(const FakeRobot&) = delete;
  ~FakeRobot();

  [[nodiscard]] std::uint16_t port() const { return port_; }

  void send_text(std::string_view text) { send_frame(0x81, text); }
  void send_binary(std::string_view bytes) { send_frame(0x82, bytes); }

  [[nodiscard]] std::vector<Value> values_of(const std::string& topic) const;

  /// Whether the open connection has this topic.
  [[nodiscard]] bool has_topic(const std::string& topic) const;

  std::atomic<int> connections = 0;
  std::atomic<bool> is_paused = false;  ///< It reads nothing.

 private:
  void serve(const std::stop_token& stop);
  bool read_more(const std::stop_token& stop);
  void greet();
  bool take_frame();
  void take_requests(const std::string& text);
  void take_values(std::string_view bytes);
  void send_frame(std::uint8_t first_byte, std::string_view payload);

  const std::string protocol_;
  const bool spins_;
  int listener_;
  std::uint16_t port_ = 0;
  std::string unread_;
  std::chrono::nanoseconds arrival_ = {};

  mutable std::mutex mutex_;
  int peer_ = -1;
  std::map<std::int64_t, std::string> topics_;
  std::map<std::string, std::vector<Value>> values_;
  std::jthread thread_;
};

}  // namespace tagd
