#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "base/document/json_writer.h"
#include "base/udp_socket.h"
#include "outputs/networktables/nt_control.h"
#include "outputs/udp/datagrams.h"
#include "pipeline/output.h"
#include "pipeline/output_worker.h"
#include "service/daemon/feed.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxQueuedResults = 32;

/// How soon the listening thread takes up a new address of the host.
constexpr auto kLookupInterval = 100ms;

class UdpOutput : public Output {
 public:
  UdpOutput(const HostPort& receiver, RobotInputs inputs)
      : receiver_(receiver), lookup_(receiver), inputs_(std::move(inputs)) {
    follow_address();
    listener_ = std::jthread(std::bind_front(&UdpOutput::listen, this));
  }

  void publish(const Publication& publication) override {
    const std::string& json = publication.json();
    worker_.push_over_oldest(
        json.size() <= UdpSocket::kMaxSentBytes
            ? Job{.whole = json}
            : Job{.to_split = std::make_unique<FrameReport>(publication.report)});
  }

  void close() override {
    worker_.close();
    listener_ = {};
  }

  [[nodiscard]] OutputStatus status() const override {
    OutputStatus status = worker_.status();
    status.malformed = malformed_;
    return status;
  }

 private:
  struct Job {
    std::string whole = {};
    std::unique_ptr<FrameReport> to_split = {};
  };

  /// Null until the host has an address.
  std::shared_ptr<const UdpSocket> socket() const {
    const std::lock_guard lock(mutex_);
    return socket_;
  }

  bool send_at_once(const Job& job) const {
    const auto open = socket();
    return open && !job.to_split && open->try_send(job.whole) == 0;
  }

  void send(const Job& job, const std::stop_token& /*stop*/) const {
    while (!socket() && monotonic_now() < first_lookup_end_) std::this_thread::sleep_for(1ms);
    const auto open = socket();
    if (!open) throw Error("cannot send to " + to_string(receiver_) + ": it has no usable address");
    if (!job.to_split) return open->send(job.whole);
    for (const std::string& part : split_into_datagrams(*job.to_split, UdpSocket::kMaxSentBytes)) {
      open->send(part);
    }
  }

  void follow_address() try {
    const std::vector<HostPort> addresses = lookup_.addresses();
    const auto open = socket();
    if (addresses.empty() || (open && std::ranges::count(addresses, open->peer()) > 0)) return;
    auto fresh = std::make_shared<const UdpSocket>(addresses.front());
    const std::lock_guard lock(mutex_);
    socket_ = std::move(fresh);
  } catch (const std::exception&) {
    // Sending says what is wrong, and the next round tries again.
  }

  void listen(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (const auto open = socket(); !open) {
        sleep_until(monotonic_now() + kLookupInterval, stop);
      } else if (const std::optional<std::string> datagram = open->receive(kLookupInterval, stop)) {
        answer(*datagram, *open);
      }
      follow_address();
    }
  }

  void answer(const std::string& datagram, const UdpSocket& open) try {
    const std::chrono::nanoseconds now = monotonic_now();
    const UdpRequest request = parse_udp_request(datagram);
    if (request.heading_rad) {
      const std::chrono::nanoseconds time =
          request.time_ns ? 1ns * *request.time_ns : now - from_ms(request.age_ms);
      inputs_.add_heading(time, *request.heading_rad);
    }
    if (request.ping) {
      JsonWriter pong;
      pong.open('{').key("pong").integer(*request.ping).key("time_ns").integer(now.count());
      std::ignore = open.try_send(pong.close('}').take());  // A ping is cheap to repeat.
    }
  } catch (const InputError&) {
    ++malformed_;
  }

  const HostPort receiver_;
  const HostLookup lookup_;
  const std::chrono::nanoseconds first_lookup_end_ = monotonic_now() + 3 * kLookupInterval;
  const RobotInputs inputs_;
  mutable std::mutex mutex_;
  std::shared_ptr<const UdpSocket> socket_;
  std::atomic<std::int64_t> malformed_ = 0;
  OutputWorker<Job> worker_{"udp " + to_string(receiver_), kMaxQueuedResults,
                            std::bind_front(&UdpOutput::send, this),
                            std::bind_front(&UdpOutput::send_at_once, this)};
  std::jthread listener_;
};

}  // namespace

std::unique_ptr<Output> make_udp_output(const HostPort& receiver, const RobotInputs& inputs) {
  return std::make_unique<UdpOutput>(receiver, inputs);
}

}  // namespace tagd
