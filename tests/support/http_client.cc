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
  while (receive_some(bytes)) continue;
  return bytes;
}

bool LoopbackClient::receive_some(std::string& bytes) {
  std::array<char, 1 << 16> piece;
  const ssize_t count = recv(socket_, piece.data(), piece.size(), 0);
  if (count > 0) bytes.append(piece.data(), count);
  return count > 0;
}

void LoopbackClient::shut_down() { shutdown(socket_, SHUT_RDWR); }

std::string http_get(std::uint16_t port, const std::string& path) {
  return http_request(port, "GET", path);
}

std::string http_request(std::uint16_t port, const std::string& method, const std::string& path,
                         const std::string& body, const std::string& headers) {
  return LoopbackClient(port)
      .send(method + ' ' + path + " HTTP/1.1\r\n" + headers + "Connection: close\r\n" +
            "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body)
      .receive();
}

std::string body_of(const std::string& response) {
  return response.substr(response.find("\r\n\r\n") + 4);
}

}  // namespace tagd
