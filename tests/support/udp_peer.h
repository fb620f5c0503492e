#pragma once

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tagd {

/// A UDP socket on a free port of 127.0.0.1, or on a given one.
class UdpPeer {
 public:
  explicit UdpPeer(std::uint16_t port = 0) {
    address_.sin_family = AF_INET;
    address_.sin_port = htons(port);
    address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address_;
    if (bind(descriptor_, any(address_), size) != 0 ||
        getsockname(descriptor_, any(address_), &size) != 0) {
      throw std::runtime_error("cannot bind");
    }
  }
  UdpPeer(const UdpPeer&) = delete;
  UdpPeer& operator=(const UdpPeer&) = delete;
  ~UdpPeer() { close(descriptor_); }

  [[nodiscard]] std::uint16_t port() const { return ntohs(address_.sin_port); }
  [[nodiscard]] int descriptor() const { return descriptor_; }

  /// Waits for up to a minute.
  std::string receive() {
    pollfd request = {.fd = descriptor_, .events = POLLIN, .revents = 0};
    if (poll(&request, 1, 60'000) <= 0) throw std::runtime_error("no datagram came");
    std::string datagram(1 << 16, '\0');
    socklen_t size = sizeof sender_;
    datagram.resize(
        recvfrom(descriptor_, datagram.data(), datagram.size(), 0, any(sender_), &size));
    return datagram;
  }

  /// To where the last datagram came from.
  void reply(std::string_view datagram) {
    sendto(descriptor_, datagram.data(), datagram.size(), 0, any(sender_), sizeof sender_);
  }

 private:
  static sockaddr* any(sockaddr_in& address) { return reinterpret_cast<sockaddr*>(&address); }

  int descriptor_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  sockaddr_in address_ = {};
  sockaddr_in sender_ = {};
};

}  // namespace tagd
