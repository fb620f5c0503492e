#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tests/support/http_client.h"

namespace tagd {

/// A WebSocket to a port of 127.0.0.1, written from RFC 6455 and not on the server's library.
class WebSocketClient {
 public:
  /// `headers` are whole lines. Throws std::runtime_error, with the response's head, if the server
  /// refuses. Once this returns, the client gets every later message.
  WebSocketClient(std::uint16_t port, const std::string& path,
                  const std::string& headers = "Host: localhost\r\n");

  /// Waits for the next message. Nothing once the connection has ended.
  std::optional<std::string> receive();

  [[nodiscard]] bool last_was_text() const { return last_was_text_; }
  [[nodiscard]] bool was_told_goodbye() const { return was_told_goodbye_; }

  /// Of less than 64 KiB.
  void send_text(std::string_view text);

  /// For bytes that are no frame, and to end another thread's `receive`.
  LoopbackClient& connection() { return connection_; }

 private:
  std::optional<std::string> take(std::size_t count);
  void send_frame(int opcode, std::string_view payload);

  LoopbackClient connection_;
  std::string unread_;
  bool last_was_text_ = false;
  bool was_told_goodbye_ = false;
};

}  // namespace tagd
