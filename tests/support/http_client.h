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

 private:
  int socket_;
};

/// The whole response, with its head.
std::string http_get(std::uint16_t port, const std::string& path);

}  // namespace tagd
