#include "base/link/udp_link.h"

#include <algorithm>

#include "tagd/error.h"

namespace tagd {

UdpLink::UdpLink(const HostPort& peer, UdpSocket::Receiver receiver, std::size_t max_received_bytes)
    : peer_(peer),
      lookup_(peer),
      receiver_(std::move(receiver)),
      max_received_bytes_(max_received_bytes) {
  follow_address();
}

bool UdpLink::follow_address() try {
  if (is_closed_) return false;
  const std::vector<HostPort> addresses = lookup_.addresses();
  std::shared_ptr<UdpSocket> old;  // Its thread is joined outside the lock.
  const auto socket = socket_.lock();
  if (is_closed_) return false;  // `close` may have come meanwhile.
  if (!addresses.empty() && (!*socket || std::ranges::count(addresses, (*socket)->peer()) == 0)) {
    old = std::exchange(
        *socket, std::make_shared<UdpSocket>(addresses.front(), receiver_, max_received_bytes_));
  }
  return *socket != nullptr;
} catch (const std::exception&) {
  return false;  // Sending says what is wrong, and the next call tries again.
}

std::shared_ptr<UdpSocket> UdpLink::usable_socket() const {
  if (auto usable = socket()) return usable;
  throw Error("cannot send to " + to_string(peer_) + ": it has no usable address");
}

void UdpLink::close() {
  is_closed_ = true;
  socket_.replace(nullptr);
}

}  // namespace tagd
