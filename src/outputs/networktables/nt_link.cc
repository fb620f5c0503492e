#include "outputs/networktables/nt_link.h"

#include <pthread.h>

#include <algorithm>
#include <thread>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "base/host_lookup.h"
#include "outputs/networktables/locking_executor.h"

namespace tagd {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using asio::ip::tcp;
using boost::system::error_code;

constexpr const char* kVersion41 = "v4.1.networktables.first.wpi.edu";
constexpr const char* kVersion40 = "networktables.first.wpi.edu";

// Counted in ticks, so that a pause of tagd itself is not blamed on the server.
constexpr int kTicksBetweenTries = 3;
constexpr int kSilentTicks41 = 10;  ///< Also for the handshake.
constexpr int kSilentTicks40 = 30;

/// Enough for one system call to take a result, and too little to hide a backlog.
constexpr int kSendBufferBytes = 64 << 10;

struct Connection {
  Connection(const asio::any_io_executor& executor, HostPort address)
      : server(std::move(address)), stream(executor) {}

  tcp::socket& socket() { return stream.next_layer(); }

  /// With a reset, so that a server that was paused does not read old results later.
  void abort() {
    error_code ignored;
    socket().set_option(tcp::socket::linger(true, 0), ignored);
    socket().close(ignored);
  }

  HostPort server;
  websocket::stream<tcp::socket, false> stream;
  websocket::response_type greeting;
  boost::beast::flat_buffer incoming;
  std::optional<NtMessage> outgoing;
  int silent_ticks = 0;
  int most_silent_ticks = kSilentTicks41;
};

using ConnectionPtr = std::shared_ptr<Connection>;

}  // namespace

class NtLink::Loop {
 public:
  Loop(const std::vector<HostPort>& servers, Client& client) : client_(client) {
    for (const HostPort& server : servers) lookups_.emplace_back(server);
    servers_text_ = to_string(servers.at(0)) + (servers.size() > 1 ? " or elsewhere" : "");
    asio::post(executor_, [this] { tick(); });
    thread_ = std::thread([this] {
      pthread_setname_np(pthread_self(), "networktables");
      context_.run();
    });
  }

  void flush() {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (lock) return send_next();
    asio::post(executor_, [this] { send_next(); });
  }

  void close() {
    context_.stop();
    if (thread_.joinable()) thread_.join();
    const std::lock_guard lock(mutex_);
    error_code ignored;
    if (open_) std::exchange(open_, nullptr)->socket().close(ignored);
  }

 private:
  void tick() {
    timer_.expires_after(kTick);
    timer_.async_wait([this](error_code) { tick(); });
    if (!open_) return look_for_server();
    if (++open_->silent_ticks > open_->most_silent_ticks) return lose("it has stopped answering");
    with_client([&] { client_.on_tick(); });
    send_next();
  }

  void look_for_server() {
    std::erase_if(tries_, [&](const ConnectionPtr& connection) {
      if (++connection->silent_ticks > connection->most_silent_ticks)
        give_up(*connection, "no answer");
      return !connection->socket().is_open();
    });
    const int ticks = searching_ticks_++;
    if (ticks >= kTicksBetweenTries) {
      client_.on_problem("cannot reach a NetworkTables server at " + servers_text_ +
                             (lookups_.size() == 1 ? ": " + cause_ : ""),
                         false);
    }
    // The second tick is for names, which the first has only begun to look up.
    if (ticks % kTicksBetweenTries != 0 && ticks != 1) return;
    for (const HostLookup& lookup : lookups_) {
      for (const HostPort& address : lookup.addresses()) connect(address);
    }
  }

  void connect(const HostPort& address) try {
    if (std::ranges::count(tries_, address, &Connection::server) > 0) return;
    const tcp::endpoint endpoint(asio::ip::make_address(address.host), address.port);
    const auto connection = std::make_shared<Connection>(executor_, address);
    connection->socket().open(endpoint.protocol());
    connection->socket().set_option(tcp::no_delay(true));
    connection->socket().set_option(tcp::socket::send_buffer_size(kSendBufferBytes));
    tries_.push_back(connection);
    connection->socket().async_connect(endpoint, [this, connection](error_code error) {
      error ? give_up(*connection, error.message()) : greet(connection);
    });
  } catch (const boost::system::system_error& error) {
    cause_ = error.code().message();
  }

  void greet(const ConnectionPtr& connection) {
    auto& stream = connection->stream;
    stream.read_message_max(kMaxMessageBytes);
    stream.write_buffer_bytes(kSendBufferBytes);
    stream.auto_fragment(false);
    stream.set_option(websocket::stream_base::decorator([](websocket::request_type& request) {
      request.set(http::field::sec_websocket_protocol, std::string(kVersion41) + ", " + kVersion40);
    }));
    stream.async_handshake(connection->greeting, to_string(connection->server), "/nt/tagd",
                           [this, connection](error_code error) {
                             error ? give_up(*connection, error.message()) : adopt(connection);
                           });
  }

  void adopt(const ConnectionPtr& connection) {
    if (!connection->socket().is_open()) return;  // Another was first.
    const auto version = connection->greeting[http::field::sec_websocket_protocol];
    if (version != kVersion41 && version != kVersion40) {
      return give_up(*connection, "what answers there does not speak NetworkTables 4");
    }
    connection->silent_ticks = 0;
    if (version == kVersion40) connection->most_silent_ticks = kSilentTicks40;
    for (const ConnectionPtr& other : std::exchange(tries_, {})) {
      if (other != connection) other->abort();
    }
    open_ = connection;
    receive();
    with_client([&] {
      client_.on_connected(connection->server,
                           connection->socket().local_endpoint().address().to_string());
    });
    send_next();
  }

  void give_up(Connection& connection, const std::string& cause) {
    if (connection.socket().is_open()) cause_ = cause;
    connection.abort();
  }

  void receive() {
    open_->stream.async_read(open_->incoming, [this, connection = open_](error_code error, auto) {
      if (connection != open_) return;
      if (error) return lose(error);
      connection->silent_ticks = 0;
      const auto bytes = connection->incoming.cdata();
      with_client([&] {
        client_.on_message({static_cast<const char*>(bytes.data()), bytes.size()},
                           connection->stream.got_text());
      });
      connection->incoming.clear();
      if (open_) receive();
      send_next();
    });
  }

  void send_next() {
    if (!open_ || open_->outgoing) return;
    with_client([&] { open_->outgoing = client_.next_message(); });
    if (!open_ || !open_->outgoing) return;
    open_->stream.text(open_->outgoing->is_text);
    open_->stream.async_write(asio::buffer(open_->outgoing->bytes),
                              [this, connection = open_](error_code error, std::size_t) {
                                if (connection != open_) return;
                                if (error) return lose(error);
                                connection->outgoing.reset();
                                send_next();
                              });
  }

  void with_client(const auto& call) {
    try {
      call();
    } catch (const std::exception& error) {
      lose(error.what());
    }
  }

  void lose(error_code error) {
    const bool is_closed = error == asio::error::eof || error == websocket::error::closed;
    lose(is_closed ? "it closed the connection" : error.message(),
         error == websocket::error::message_too_big ||
             error == websocket::condition::protocol_violation);
  }

  void lose(const std::string& cause, bool is_malformed = false) {
    const ConnectionPtr connection = std::exchange(open_, nullptr);
    connection->abort();
    searching_ticks_ = 0;
    cause_ = "no answer";
    client_.on_problem("lost the server at " + to_string(connection->server) + ": " + cause,
                       is_malformed);
  }

  Client& client_;
  std::vector<HostLookup> lookups_;
  std::string servers_text_;
  std::mutex mutex_;  ///< Held by every handler, for all that follows.
  asio::io_context context_;
  asio::any_io_executor executor_ = LockingExecutor(context_, mutex_);
  asio::steady_timer timer_{executor_};
  std::vector<ConnectionPtr> tries_;
  ConnectionPtr open_;
  int searching_ticks_ = 0;
  std::string cause_ = "its name is not known";
  std::thread thread_;
};

NtLink::NtLink(const std::vector<HostPort>& servers, Client& client)
    : loop_(std::make_unique<Loop>(servers, client)) {}

NtLink::~NtLink() { close(); }

void NtLink::flush() { loop_->flush(); }
void NtLink::close() { loop_->close(); }

}  // namespace tagd
