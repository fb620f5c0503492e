#include "tests/support/http_client.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace tagd {

LoopbackClient::LoopbackClient(std::uint16_t port)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  if (connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) return;
  const int error = errno;
  close(socket_);
  throw std::system_error(error, std::generic_category(), "connect");
}

LoopbackClient::~LoopbackClient() { close(socket_); }

LoopbackClient& LoopbackClient::send(std::string_view bytes) {
  ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  return *this;
}

std::string LoopbackClient::receive() {
  std::string bytes;
  std::array<char, 4096> piece = {};
  for (ssize_t count = 0; (count = recv(socket_, piece.data(), piece.size(), 0)) > 0;) {
    bytes.append(piece.data(), count);
  }
  return bytes;
}

std::string http_get(std::uint16_t port, const std::string& path) {
  return LoopbackClient(port)
      .send("GET " + path + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
      .receive();
}

}  // namespace tagd
