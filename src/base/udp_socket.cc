#include "base/udp_socket.h"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::chrono::milliseconds kSendPatience{100};

bool wait_for(int descriptor, short event, std::chrono::milliseconds timeout) {
  pollfd request = {.fd = descriptor, .events = event, .revents = 0};
  return poll(&request, 1, static_cast<int>(timeout.count())) > 0;
}

bool is_same_host(const sockaddr_storage& one, const sockaddr_storage& other) {
  if (one.ss_family == AF_INET) {
    return reinterpret_cast<const sockaddr_in&>(one).sin_addr.s_addr ==
           reinterpret_cast<const sockaddr_in&>(other).sin_addr.s_addr;
  }
  return std::memcmp(&reinterpret_cast<const sockaddr_in6&>(one).sin6_addr,
                     &reinterpret_cast<const sockaddr_in6&>(other).sin6_addr,
                     sizeof(in6_addr)) == 0;
}

}  // namespace

UdpSocket::UdpSocket(HostPort peer) : peer_(std::move(peer)) {
  addrinfo hints = {};
  hints.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV;
  addrinfo* found = nullptr;
  if (getaddrinfo(peer_.host.c_str(), std::to_string(peer_.port).c_str(), &hints, &found) != 0) {
    fail(EINVAL);
  }
  address_size_ = found->ai_addrlen;
  std::memcpy(&address_, found->ai_addr, address_size_);
  freeaddrinfo(found);

  descriptor_ = socket(address_.ss_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor_ < 0) fail(errno);
  const int yes = 1;
  setsockopt(descriptor_, SOL_SOCKET, SO_BROADCAST, &yes, sizeof yes);
}

UdpSocket::~UdpSocket() { close(descriptor_); }

int UdpSocket::try_send(std::string_view datagram) const noexcept {
  const auto* address = reinterpret_cast<const sockaddr*>(&address_);
  const ssize_t count =
      sendto(descriptor_, datagram.data(), datagram.size(), MSG_NOSIGNAL, address, address_size_);
  return count < 0 ? errno : 0;
}

void UdpSocket::send(std::string_view datagram) const {
  int error = try_send(datagram);
  if (error == EAGAIN && wait_for(descriptor_, POLLOUT, kSendPatience)) error = try_send(datagram);
  if (error != 0) fail(error);
}

std::optional<std::string> UdpSocket::receive(std::chrono::milliseconds timeout,
                                              const std::stop_token& stop) const {
  // On Linux this ends the wait even of a socket that is not connected, and spares its sending.
  const std::stop_callback end_wait(stop, [this] { shutdown(descriptor_, SHUT_RD); });
  if (!wait_for(descriptor_, POLLIN, timeout) || stop.stop_requested()) return std::nullopt;
  std::string datagram(kMaxReceivedBytes, '\0');
  sockaddr_storage sender = {};
  socklen_t sender_size = sizeof sender;
  const ssize_t count = recvfrom(descriptor_, datagram.data(), datagram.size(), MSG_TRUNC,
                                 reinterpret_cast<sockaddr*>(&sender), &sender_size);
  if (count < 0) return std::nullopt;
  datagram.resize(count <= std::ssize(datagram) && is_same_host(address_, sender) ? count : 0);
  return datagram;
}

void UdpSocket::fail(int error) const {
  throw Error("cannot send to " + to_string(peer_) + ": " +
              (error == EAGAIN ? "the network takes nothing; is that host there?"
                               : std::generic_category().message(error)));
}

}  // namespace tagd
