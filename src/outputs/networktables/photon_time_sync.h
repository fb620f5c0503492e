#pragma once

#include <mutex>
#include <optional>
#include <thread>

#include "base/udp_socket.h"
#include "outputs/networktables/server_clock.h"

namespace tagd {

/// Pings the time server that PhotonLib starts on a robot, once a second, on a thread of its own.
class PhotonTimeSync {
 public:
  struct Pong {
    std::chrono::nanoseconds sent;
    std::uint64_t server_ticks;  ///< Microseconds or nanoseconds; the packet does not say.
    std::chrono::nanoseconds received;
  };

  struct News {
    std::optional<Pong> pong;
    int malformed = 0;
  };

  /// Throws Error.
  explicit PhotonTimeSync(const HostPort& robot);

  /// What has come since the last call.
  News take_news();

 private:
  void exchange(const std::stop_token& stop);

  UdpSocket socket_;
  std::mutex mutex_;
  News news_;
  std::jthread thread_;
};

/// Adds the pong to a settled clock, in whichever unit makes it agree. It may agree in neither.
void refine_clock(ServerClock& clock, const PhotonTimeSync::Pong& pong);

}  // namespace tagd
