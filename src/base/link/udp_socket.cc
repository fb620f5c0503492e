#include "base/link/udp_socket.h"

#include <mutex>
#include <thread>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

#include "base/clock.h"
#include "tagd/error.h"

namespace tagd {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr auto kSendPatience = 100ms;

Error failure(const HostPort& peer, error_code error) {
  return Error("cannot send to " + to_string(peer) + ": " +
               (error == asio::error::would_block ? "the network takes nothing; is that host there?"
                                                  : error.message()));
}

}  // namespace

class UdpSocket::Loop {
 public:
  Loop(const HostPort& peer, Receiver receiver, std::size_t max_received_bytes)
      : peer_(asio::ip::make_address(peer.host), peer.port),
        receiver_(std::move(receiver)),
        received_(max_received_bytes + 1) {
    socket_.non_blocking(true);
    socket_.set_option(udp::socket::broadcast(true));
    receive();
    thread_ = std::jthread([this](const std::stop_token& stop) {
      const std::stop_callback end(stop, [this] { context_.stop(); });
      context_.run();
    });
  }

  /// On the caller's thread, since waking another would take longer than sending.
  error_code send(std::string_view datagram) {
    error_code error;
    const std::lock_guard lock(mutex_);
    socket_.send_to(asio::buffer(datagram.data(), datagram.size()), peer_, 0, error);
    return error;
  }

 private:
  void receive() {
    const std::lock_guard lock(mutex_);
    socket_.async_receive_from(
        asio::buffer(received_), sender_, [this](error_code error, std::size_t size) {
          const bool is_fit = size < received_.size() && sender_.address() == peer_.address();
          const std::string reply = error ? "" : receiver_({received_.data(), is_fit ? size : 0});
          if (!reply.empty()) send(reply);
          receive();
        });
  }

  const udp::endpoint peer_;
  const Receiver receiver_;
  std::vector<char> received_;
  udp::endpoint sender_;
  asio::io_context context_;
  std::mutex mutex_;  ///< Guards the socket.
  udp::socket socket_{context_, peer_.protocol()};
  std::jthread thread_;
};

UdpSocket::UdpSocket(HostPort peer, Receiver receiver, std::size_t max_received_bytes)
    : peer_(std::move(peer)) {
  try {
    loop_ = std::make_unique<Loop>(peer_, std::move(receiver), max_received_bytes);
  } catch (const boost::system::system_error& error) {
    throw failure(peer_, error.code());
  }
}

UdpSocket::~UdpSocket() = default;

bool UdpSocket::try_send(std::string_view datagram) noexcept { return !loop_->send(datagram); }

void UdpSocket::send(std::string_view datagram) {
  const std::chrono::nanoseconds deadline = monotonic_now() + kSendPatience;
  while (const error_code error = loop_->send(datagram)) {
    if (error != asio::error::would_block || monotonic_now() > deadline)
      throw failure(peer_, error);
    std::this_thread::sleep_for(1ms);
  }
}

}  // namespace tagd
