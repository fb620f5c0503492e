#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>

namespace tagd {

/// What stands at the other end of an output, in a process of its own. So it can hang and die as a
/// real one does, and its memory is not counted as the daemon's.
class Peer {
 public:
  static constexpr const char* kArgument = "--peer";

  /// `kind` is the output's name. For ros2, `port` is the domain.
  Peer(std::string kind, std::uint16_t port) : kind_(std::move(kind)), port_(port) { revive(); }
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() { kill(); }

  void hang() const;
  void kill();

  /// Lets it go on, or starts it anew.
  void revive();

  /// What this program does when it is started with kArgument, the kind and the port.
  [[noreturn]] static void play(const std::string& kind, std::uint16_t port);

 private:
  const std::string kind_;
  const std::uint16_t port_;
  pid_t process_ = 0;
};

}  // namespace tagd
