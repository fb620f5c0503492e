#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "base/host_port.h"

namespace tagd {

/// Exchanges datagrams with one peer, from a port that the system picks. Any thread may send.
class UdpSocket {
 public:
  static constexpr std::size_t kMaxSentBytes = 65'507;
  static constexpr std::size_t kMaxReceivedBytes = 1024;  ///< Unless its owner allows more.

  /// Runs on the socket's own thread, and returns the reply, or nothing. A datagram that is too
  /// large, or from another host, comes empty.
  using Receiver = std::function<std::string(std::string_view datagram)>;

  /// For a numeric address. Throws Error.
  UdpSocket(HostPort peer, Receiver receiver, std::size_t max_received_bytes = kMaxReceivedBytes);
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  /// Never waits. Says whether the datagram has left.
  bool try_send(std::string_view datagram) noexcept;

  /// Waits a moment for room. Throws Error.
  void send(std::string_view datagram);

  [[nodiscard]] const HostPort& peer() const { return peer_; }

 private:
  class Loop;

  HostPort peer_;
  std::unique_ptr<Loop> loop_;
};

}  // namespace tagd
