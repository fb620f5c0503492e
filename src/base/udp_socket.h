#pragma once

#include <sys/socket.h>

#include <chrono>
#include <cstddef>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "base/host_port.h"

namespace tagd {

/// Exchanges datagrams with one peer, from a port that the system picks. Any threads may send while
/// one receives, which Asio's sockets do not allow.
class UdpSocket {
 public:
  static constexpr std::size_t kMaxSentBytes = 65'507;
  static constexpr std::size_t kMaxReceivedBytes = 1024;

  /// For a numeric address. Throws Error.
  explicit UdpSocket(HostPort peer);
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  /// Never waits. Returns 0, or the errno.
  [[nodiscard]] int try_send(std::string_view datagram) const noexcept;

  /// Waits a moment for room. Throws Error.
  void send(std::string_view datagram) const;

  /// The next datagram, or nothing after the timeout, and from the stop on. One that is too large,
  /// or from another host, comes empty.
  [[nodiscard]] std::optional<std::string> receive(std::chrono::milliseconds timeout,
                                                   const std::stop_token& stop) const;

  [[nodiscard]] const HostPort& peer() const { return peer_; }

 private:
  [[noreturn]] void fail(int error) const;

  HostPort peer_;
  sockaddr_storage address_ = {};
  socklen_t address_size_ = 0;
  int descriptor_ = -1;
};

}  // namespace tagd
