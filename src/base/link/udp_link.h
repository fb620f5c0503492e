#pragma once

#include <atomic>

#include "base/host_lookup.h"
#include "base/link/udp_socket.h"

namespace tagd {

/// A socket for a peer whose name may get its address late, or a new one. Any thread may use it.
class UdpLink {
 public:
  UdpLink(const HostPort& peer, UdpSocket::Receiver receiver,
          std::size_t max_received_bytes = UdpSocket::kMaxReceivedBytes);

  /// Never waits, and says whether there is a socket. Call it now and then.
  bool follow_address();

  /// Null until the host has an address, and after `close`.
  [[nodiscard]] std::shared_ptr<UdpSocket> socket() const { return socket_.copy(); }

  /// The same, but it throws Error for null.
  [[nodiscard]] std::shared_ptr<UdpSocket> usable_socket() const;

  void close();

 private:
  const HostPort peer_;
  const HostLookup lookup_;
  const UdpSocket::Receiver receiver_;
  const std::size_t max_received_bytes_;
  std::atomic<bool> is_closed_ = false;
  Guarded<std::shared_ptr<UdpSocket>> socket_;
};

}  // namespace tagd
