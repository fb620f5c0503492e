#include "outputs/mavlink/link.h"

#include "base/link/serial_port.h"
#include "base/link/udp_link.h"

namespace tagd {
namespace {

/// A router may put many packets into one.
constexpr std::size_t kMaxDatagramBytes = 8192;

constexpr std::chrono::milliseconds kMaxBacklog{15};

class OverUdp : public Link {
 public:
  OverUdp(const HostPort& peer, const Receiver& receiver)
      : link_(
            peer, [receiver](std::string_view bytes) { return receiver(bytes, true); },
            kMaxDatagramBytes) {}

  void keep_open() override { link_.follow_address(); }

  void send(std::string_view bytes) override {
    const auto socket = link_.usable_socket();
    if (!socket->try_send(bytes)) throw Error("cannot send to " + to_string(socket->peer()));
  }

 private:
  UdpLink link_;
};

class OverSerial : public Link {
 public:
  OverSerial(SerialLine line, const Receiver& receiver)
      : line_(std::move(line)),
        receiver_([receiver](std::string_view bytes) { return receiver(bytes, false); }) {}

  void keep_open() override {
    if (const auto port = port_.copy(); port && !port->is_broken()) return;
    port_.replace(nullptr);
    port_.replace(std::make_shared<SerialPort>(line_.device, line_.baud, receiver_));
  }

  void send(std::string_view bytes) override {
    const auto port = port_.copy();
    if (!port) throw Error(line_.device.string() + " is not open");
    port->send(bytes);
  }

  [[nodiscard]] bool is_free() const override {
    const auto port = port_.copy();
    return !port || port->backlog() < kMaxBacklog;
  }

 private:
  const SerialLine line_;
  const SerialPort::Receiver receiver_;
  Guarded<std::shared_ptr<SerialPort>> port_;
};

}  // namespace

std::unique_ptr<Link> make_link(const std::variant<HostPort, SerialLine>& address,
                                const Link::Receiver& receiver) {
  if (const auto* peer = std::get_if<HostPort>(&address))
    return std::make_unique<OverUdp>(*peer, receiver);
  return std::make_unique<OverSerial>(std::get<SerialLine>(address), receiver);
}

}  // namespace tagd
