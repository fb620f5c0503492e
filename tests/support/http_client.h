#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tagd {

/// A connection to a port of 127.0.0.1 that sends whatever it is told to.
class LoopbackClient {
 public:
  explicit LoopbackClient(std::uint16_t port);
  LoopbackClient(const LoopbackClient&) = delete;
  LoopbackClient& operator=(const LoopbackClient&) = delete;
  ~LoopbackClient();

  LoopbackClient& send(std::string_view bytes);

  /// All that comes until the server closes the connection.
  std::string receive();

  /// Waits for some bytes, and appends them. False at the end of the connection.
  bool receive_some(std::string& bytes);

  [[nodiscard]] int descriptor() const { return socket_; }

  /// Ends the connection, and a wait of another thread with it.
  void shut_down();

 private:
  int socket_;
};

/// The whole response, with its head.
std::string http_get(std::uint16_t port, const std::string& path);

/// The same for any request. `headers` are whole lines.
std::string http_request(std::uint16_t port, const std::string& method, const std::string& path,
                         const std::string& body = "",
                         const std::string& headers = "Host: localhost\r\n");

std::string body_of(const std::string& response);

}  // namespace tagd
