#include "outputs/udp/udp_output.h"

#include <algorithm>

#include "base/link/udp_link.h"
#include "outputs/udp/datagrams.h"
#include "outputs/udp/udp_request.h"
#include "pipeline/output_worker.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxReceivers = 8;
constexpr std::size_t kMaxQueuedResults = 32;

/// How long the first results wait for a name server.
constexpr auto kFirstLookupTime = 300ms;

std::vector<HostPort> read_receivers(const RawValue& list) {
  const std::vector<RawValue> items = list.items();
  if (items.size() > kMaxReceivers) list.fail("it takes at most " + std::to_string(kMaxReceivers));
  if (items.size() == 1 && items[0].text() == "off") return {};
  std::vector<HostPort> receivers;
  for (const RawValue& item : items) {
    const HostPort receiver = item.checked([&] { return parse_host_port(item.text()); });
    if (std::ranges::count(receivers, receiver) > 0) item.fail("it is there twice");
    receivers.push_back(receiver);
  }
  return receivers;
}

class UdpOutput : public Output {
 public:
  UdpOutput(const HostPort& receiver, RobotInputLog& inputs)
      : receiver_(receiver), inputs_(inputs) {}

  void publish(const Publication& publication) override {
    const std::string& json = publication.json();
    worker_.push_over_oldest(
        json.size() <= UdpSocket::kMaxSentBytes
            ? Job{.whole = json}
            : Job{.to_split = std::make_unique<FrameReport>(publication.report)});
  }

  void notify(const Event& event) override {
    if (std::holds_alternative<StatusTick>(event)) link_.follow_address();
  }

  /// A robot sends its headings to the port that the results come from.
  [[nodiscard]] std::string key() const override { return to_string(receiver_); }

  void close() override {
    worker_.close();
    link_.close();
  }

  [[nodiscard]] std::optional<OutputStatus> status() const override {
    OutputStatus status = worker_.status();
    status.malformed = malformed_;
    return status;
  }

 private:
  struct Job {
    std::string whole = {};
    std::unique_ptr<FrameReport> to_split = {};
  };

  bool send_at_once(const Job& job) const {
    const auto socket = link_.socket();
    return socket && !job.to_split && socket->try_send(job.whole);
  }

  void send(const Job& job, const std::stop_token& /*stop*/) {
    while (!link_.follow_address() && monotonic_now() < first_lookup_end_)
      std::this_thread::sleep_for(1ms);
    const auto socket = link_.usable_socket();
    if (!job.to_split) return socket->send(job.whole);
    for (const std::string& part : split_into_datagrams(*job.to_split, UdpSocket::kMaxSentBytes)) {
      socket->send(part);
    }
  }

  std::string answer(std::string_view datagram) try {
    const std::chrono::nanoseconds now = monotonic_now();
    const UdpRequest request = parse_udp_request(datagram);
    const auto time = request.time_ns ? 1ns * *request.time_ns : now - from_ms(request.age_ms);
    if (request.heading_rad) inputs_.add(HeadingSample{time, *request.heading_rad});
    if (request.odometry) {
      const auto [x_m, y_m, yaw_rad] = *request.odometry;
      inputs_.add(OdometrySample{time, x_m, y_m, yaw_rad});
    }
    if (!request.ping) return {};
    JsonWriter pong;
    pong.open('{').key("pong").integer(*request.ping).key("time_ns").integer(now.count());
    return pong.close('}').take();
  } catch (const InputError&) {
    ++malformed_;
    return {};
  }

  const HostPort receiver_;
  const std::chrono::nanoseconds first_lookup_end_ = monotonic_now() + kFirstLookupTime;
  RobotInputLog& inputs_;
  std::atomic<std::int64_t> malformed_ = 0;
  UdpLink link_{receiver_, std::bind_front(&UdpOutput::answer, this)};
  OutputWorker<Job> worker_{"udp " + to_string(receiver_), kMaxQueuedResults,
                            std::bind_front(&UdpOutput::send, this),
                            std::bind_front(&UdpOutput::send_at_once, this)};
};

Outputs open_sockets(const Settings& settings, RobotInputLog& inputs) {
  Outputs outputs;
  for (const HostPort& receiver : settings.values[kUdp.receivers]) {
    outputs.push_back(std::make_shared<UdpOutput>(receiver, inputs));
  }
  return outputs;
}

}  // namespace

ValueType<std::vector<HostPort>> some_receivers() {
  return {"up to 8 of HOST:PORT, or off", read_receivers};
}

const UdpTable kUdp;

OutputKind udp_output() { return {.rows = kUdp.rows, .open = open_sockets, .feeds_a_robot = true}; }

}  // namespace tagd
