#pragma once

#include <functional>
#include <memory>

#include "outputs/mavlink/mavlink_table.h"

namespace tagd {

/// Carries bytes to an autopilot and back. Any thread may use it, and nothing waits.
class Link {
 public:
  /// Runs on the link's own thread, and returns the reply, or nothing.
  using Receiver = std::function<std::string(std::string_view bytes, bool is_datagram)>;

  Link() = default;
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  virtual ~Link() = default;

  /// Opens it if it is not open, or no longer. Throws Error.
  virtual void keep_open() = 0;

  /// Throws Error.
  virtual void send(std::string_view bytes) = 0;

  /// Whether more would go out at once. A pose that waits on a slow line only grows old.
  [[nodiscard]] virtual bool is_free() const { return true; }
};

std::unique_ptr<Link> make_link(const std::variant<HostPort, SerialLine>& address,
                                const Link::Receiver& receiver);

}  // namespace tagd
