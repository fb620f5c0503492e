#include "base/http/channel.h"

#include <pthread.h>

#include <atomic>
#include <deque>
#include <thread>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.
#include <vector>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "base/bounded_queue.h"
#include "base/clock.h"
#include "base/http/upgrade.h"

namespace tagd {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;

constexpr std::chrono::milliseconds kClosingTime{500};

/// Left alone, the kernel would hoard megabytes of old messages for a slow client.
constexpr int kSendBufferBytes = 64 << 10;

using Message = std::shared_ptr<const std::string>;

struct Counts {
  std::atomic<std::size_t> clients = 0;
  std::atomic<std::int64_t> written = 0;
  std::atomic<std::int64_t> dropped = 0;
  std::atomic<std::int64_t> queued = 0;
  std::atomic<std::int64_t> malformed = 0;
};

/// Lives for as long as one of its reads or writes is pending.
class Client : public std::enable_shared_from_this<Client> {
 public:
  Client(tcp::socket socket, const ChannelOptions& options, Counts& counts)
      : stream_(std::move(socket)), options_(options), counts_(counts) {
    ++counts_.clients;
    error_code ignored;
    stream_.next_layer().set_option(tcp::no_delay(true), ignored);
    stream_.next_layer().set_option(tcp::socket::send_buffer_size(kSendBufferBytes), ignored);
    stream_.binary(options.is_binary);
    stream_.auto_fragment(false);
    stream_.read_message_max(options.peer_message_bytes);
  }
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() {
    while (!queue_.empty()) drop_oldest();
    --counts_.clients;
  }

  void accept(const decltype(Upgrade::request)& request) {
    stream_.async_accept(request, [self = shared_from_this()](error_code error) {
      if (error) return self->hang_up();
      self->read();
      self->write_next();
    });
  }

  void send(const Message& message, std::chrono::nanoseconds now) {
    if (busy_since_ && now - *busy_since_ > options_.patience) return hang_up();
    if (is_dismissed_) return;
    queue_.push_back(message);
    queued_bytes_ += message->size();
    ++counts_.queued;
    while (queue_.size() > options_.queued_messages ||
           (queue_.size() > 1 && queued_bytes_ > options_.queued_bytes)) {
      drop_oldest();
    }
    if (!busy_since_) write_next();
  }

  void dismiss() {
    is_dismissed_ = true;
    if (!busy_since_) write_next();
  }

 private:
  /// Beast answers pings and goodbyes only while something reads.
  void read() {
    heard_.clear();
    stream_.async_read(heard_, [self = shared_from_this()](error_code error, std::size_t) {
      if (!error) return self->read();
      if (error == websocket::condition::protocol_violation ||
          error == websocket::error::message_too_big) {
        ++self->counts_.malformed;
      }
      self->hang_up();
    });
  }

  void write_next() {
    busy_since_ = monotonic_now();
    if (!queue_.empty()) {
      const Message message = take_oldest();
      stream_.async_write(asio::buffer(*message),
                          [self = shared_from_this(), message](error_code error, std::size_t) {
                            ++(error ? self->counts_.dropped : self->counts_.written);
                            if (!error) self->write_next();
                          });
    } else if (is_dismissed_) {
      stream_.async_close(websocket::close_code::going_away,
                          [self = shared_from_this()](error_code) { self->hang_up(); });
    } else {
      busy_since_.reset();
    }
  }

  Message take_oldest() {
    Message message = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= message->size();
    --counts_.queued;
    return message;
  }

  void drop_oldest() {
    take_oldest();
    ++counts_.dropped;
  }

  /// With a reset, which also frees what the kernel holds for it.
  void hang_up() {
    error_code ignored;
    stream_.next_layer().set_option(tcp::socket::linger(true, 0), ignored);
    stream_.next_layer().close(ignored);
  }

  websocket::stream<tcp::socket, false> stream_;  ///< Without compression.
  const ChannelOptions& options_;
  Counts& counts_;
  boost::beast::flat_buffer heard_;
  std::deque<Message> queue_;
  std::size_t queued_bytes_ = 0;
  /// When the handshake, the message or the goodbye that is under way began.
  std::optional<std::chrono::nanoseconds> busy_since_ = monotonic_now();
  bool is_dismissed_ = false;
};

}  // namespace

class Channel::Hub {
 public:
  explicit Hub(ChannelOptions options) : options_(std::move(options)) {
    thread_ = std::thread([this] {
      pthread_setname_np(pthread_self(), options_.name.c_str());
      {
        const auto keep_running = asio::make_work_guard(context_);
        context_.run();
      }
      context_.restart();
      context_.run_for(kClosingTime);
    });
  }

  void send(Compose compose) {
    if (!inbox_.push_over_oldest(std::move(compose))) {
      counts_.dropped += static_cast<std::int64_t>(counts_.clients);
    }
    deliver_soon();
  }

  void adopt(Upgrade upgrade) {
    // A socket belongs to one context, so only its descriptor can move here.
    error_code error;
    const tcp protocol = upgrade.socket.local_endpoint(error).protocol();
    if (error) return;
    tcp::socket socket(context_, protocol, upgrade.socket.release());
    asio::post(context_, [this, request = std::move(upgrade.request),
                          client = std::make_shared<Client>(std::move(socket), options_, counts_)] {
      std::erase_if(clients_, [](const auto& other) { return other.expired(); });
      clients_.push_back(client);
      client->accept(request);
    });
  }

  void dismiss_clients() {
    asio::post(context_, [this] {
      for (std::size_t i = 0; i < options_.queued_messages && deliver_one();) ++i;
      for_each_client([](Client& client) { client.dismiss(); });
    });
  }

  void close() {
    if (!thread_.joinable()) return;
    dismiss_clients();
    asio::post(context_, [this] { context_.stop(); });
    thread_.join();
  }

  [[nodiscard]] const ChannelOptions& options() const { return options_; }
  [[nodiscard]] const Counts& counts() const { return counts_; }

 private:
  /// One at a time, so that a burst takes turns with the writes that it causes.
  void deliver_soon() {
    if (is_delivery_due_.exchange(true)) return;
    asio::post(context_, [this] {
      is_delivery_due_ = false;
      if (deliver_one() && inbox_.size() > 0) deliver_soon();
    });
  }

  bool deliver_one() {
    const std::optional<Compose> compose = inbox_.try_pop();
    if (!compose) return false;
    const Message message = std::make_shared<const std::string>((*compose)());
    const std::chrono::nanoseconds now = monotonic_now();
    for_each_client([&](Client& client) { client.send(message, now); });
    return true;
  }

  void for_each_client(const auto& visit) {
    for (const std::weak_ptr<Client>& weak : clients_) {
      if (const auto client = weak.lock()) visit(*client);
    }
  }

  const ChannelOptions options_;
  Counts counts_;
  BoundedQueue<Compose> inbox_{options_.queued_messages};
  std::atomic<bool> is_delivery_due_ = false;
  asio::io_context context_;
  std::vector<std::weak_ptr<Client>> clients_;  ///< For the channel's thread alone.
  std::thread thread_;
};

Channel::Channel(ChannelOptions options) : hub_(std::make_unique<Hub>(std::move(options))) {}
Channel::~Channel() { close(); }

bool Channel::has_clients() const { return hub_->counts().clients > 0; }
bool Channel::is_full() const { return hub_->counts().clients >= hub_->options().clients; }
void Channel::send(Compose compose) { hub_->send(std::move(compose)); }
void Channel::adopt(Upgrade upgrade) { hub_->adopt(std::move(upgrade)); }
void Channel::dismiss_clients() { hub_->dismiss_clients(); }
void Channel::close() { hub_->close(); }

ChannelCounts Channel::counts() const {
  const Counts& counts = hub_->counts();
  return {counts.clients, counts.written, counts.dropped, counts.queued, counts.malformed};
}

}  // namespace tagd
