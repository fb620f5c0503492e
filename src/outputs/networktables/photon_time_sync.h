#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "base/guarded.h"
#include "base/link/server_clock.h"
#include "base/link/udp_socket.h"

namespace tagd {

/// Pings the time server that PhotonLib starts on a robot.
class PhotonTimeSync {
 public:
  static constexpr std::uint16_t kPort = 5810;  ///< Whichever port NetworkTables has.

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

  /// What has come since the last call. Call it a few times a second: it also sends the pings.
  News take_news();

 private:
  void ping();
  std::string receive(std::string_view answer);

  std::atomic<std::chrono::nanoseconds> last_ping_ = {};
  Guarded<News> news_;
  UdpSocket socket_;
};

/// Adds the pong to a settled clock, in whichever unit makes it agree. It may agree in neither.
void refine_clock(ServerClock& clock, const PhotonTimeSync::Pong& pong);

}  // namespace tagd
