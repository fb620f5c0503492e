#include "base/http/http_server.h"

#include <algorithm>
#include <charconv>
#include <deque>
#include <optional>
#include <sstream>
#include <thread>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include "base/http/channel.h"
#include "base/http/upgrade.h"
#include "tagd/error.h"

namespace tagd {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

using namespace std::chrono_literals;

constexpr std::size_t kFilePieceBytes = 64 << 10;
constexpr int kFeedBufferBytes = 16 << 10;
constexpr auto kPollInterval = 5ms;  ///< For a response that another thread gives.

/// Only the server's own files run or load, and no other site frames or embeds a response.
constexpr std::pair<const char*, const char*> kConstantHeaders[] = {
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char* digits = text.data() + i + 1;
    std::uint8_t byte = 0;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[i] == '+' ? ' ' : text[i];
    if (is_escape) i += 2;
  }
  return plain;
}

HttpRequest plain_request(const http::request<http::string_body>& request) {
  const bool is_head = request.method() == http::verb::head;
  HttpRequest plain = {.method = is_head ? "GET" : std::string(request.method_string()),
                       .path = {},
                       .host = std::string(request[http::field::host]),
                       .origin = std::string(request[http::field::origin]),
                       .authorization = std::string(request[http::field::authorization]),
                       .body = request.body()};
  std::istringstream target{std::string(request.target())};
  std::getline(target, plain.path, '?');
  for (std::string pair; std::getline(target, pair, '&');) {
    const std::size_t sign = pair.find('=');
    if (sign == std::string::npos) continue;
    plain.query[percent_decoded(pair.substr(0, sign))] = percent_decoded(pair.substr(sign + 1));
  }
  return plain;
}

/// For the server's thread, to have things read without waiting for them.
class DiskThread {
 public:
  DiskThread(asio::io_context& server, std::size_t capacity)
      : server_(server), capacity_(capacity) {}

  [[nodiscard]] bool is_full() const { return waiting_ >= capacity_; }

  /// Gives `done`, on the server's thread, what `work` returns.
  void run(DiskWork work, std::function<void(HttpResponse)> done) {
    ++waiting_;
    asio::post(thread_, [this, work = std::move(work), done = std::move(done)]() mutable {
      asio::post(server_, [this, response = attempt(work), done = std::move(done)]() mutable {
        --waiting_;
        done(std::move(response));
      });
    });
  }

 private:
  static HttpResponse attempt(const DiskWork& work) try {
    return work();
  } catch (const std::exception& error) {
    return refusal(500, error.what());
  }

  asio::io_context& server_;
  const std::size_t capacity_;
  std::size_t waiting_ = 0;
  asio::thread_pool thread_{1};
};

/// Each connection that holds a large body holds a copy, so its use count counts them.
using UploadTicket = std::shared_ptr<const std::monostate>;

/// Lives for as long as one of its reads or writes is pending.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, const HttpHandler& handler, const HttpLimits& limits,
             DiskThread& disk, const UploadTicket& uploads)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor()),
        poll_(socket_.get_executor()),
        buffer_(limits.header_bytes + limits.body_bytes),
        handler_(handler),
        limits_(limits),
        disk_(disk),
        uploads_(uploads) {}

  void read_request() {
    close_after(limits_.exchange_time);
    parser_.emplace();
    parser_->header_limit(limits_.header_bytes);
    parser_->body_limit(limits_.upload_bytes);
    upload_.reset();
    // Boost 1.74 overlooks the body's limit unless the header is read by itself.
    http::async_read_header(
        socket_, buffer_, *parser_, [self = shared_from_this()](error_code error, std::size_t) {
          return error || self->parser_->is_done() ? self->answer(error) : self->read_body();
        });
  }

  void close() {
    error_code ignored;
    socket_.close(ignored);
  }

  [[nodiscard]] bool is_sending_at_length() const { return file_ || feed_; }

 private:
  void close_after(std::chrono::milliseconds time) {
    deadline_.expires_after(time);
    deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
  }

  void read_body() {
    if (parser_->content_length().value_or(0) <= limits_.body_bytes) {
      parser_->body_limit(limits_.body_bytes);  // For one that comes in chunks.
    } else if (parser_->get().method() != http::verb::put) {
      return answer(http::error::body_limit);
    } else if (std::cmp_greater(uploads_.use_count(), limits_.uploads)) {
      keeps_alive_ = false;
      return send(refusal(503, "too many uploads are under way"));
    } else {
      upload_ = uploads_;
      close_after(limits_.file_piece_time);
    }
    http::async_read(
        socket_, buffer_, *parser_,
        [self = shared_from_this()](error_code error, std::size_t) { self->answer(error); });
  }

  void answer(error_code error) {
    close_after(limits_.exchange_time);
    keeps_alive_ = !error && parser_->keep_alive();
    if (!error) return handle();
    if (error == http::error::header_limit) return send(refusal(431, "the header is too large"));
    if (error == http::error::body_limit) return send(refusal(413, "the body is too large"));
    if (error != http::error::end_of_stream) send(refusal(400, "not an HTTP request"));
  }

  void handle() try {
    std::visit([this](auto answer) { send(std::move(answer)); },
               handler_(plain_request(parser_->get())));
  } catch (const std::exception& error) {
    send(refusal(500, error.what()));
  }

  void send(Channel* channel) {
    if (!boost::beast::websocket::is_upgrade(parser_->get())) {
      HttpResponse response = refusal(426, "this is a WebSocket");
      response.headers["Upgrade"] = "websocket";
      return send(std::move(response));
    }
    if (channel->is_full()) return send(refusal(503, "this WebSocket has too many clients"));
    channel->adopt({std::move(socket_), parser_->release()});
  }

  void send(DiskWork work) {
    if (disk_.is_full()) return send(refusal(503, "too many requests are waiting for the disk"));
    disk_.run(std::move(work), [self = shared_from_this()](HttpResponse response) {
      self->send(std::move(response));
    });
  }

  void send(std::future<HttpResponse> later) {
    close_after(limits_.work_time);
    await(std::move(later));
  }

  void await(std::future<HttpResponse> later) {
    if (later.wait_for(0s) == std::future_status::ready) {
      try {
        return send(later.get());
      } catch (const std::future_error&) {
        return send(refusal(503, "tagd is stopping"));
      } catch (const std::exception& error) {
        return send(refusal(500, error.what()));
      }
    }
    poll_.expires_after(kPollInterval);
    poll_.async_wait([self = shared_from_this(), later = std::move(later)](error_code) mutable {
      if (self->socket_.is_open()) self->await(std::move(later));
    });
  }

  void send(HttpResponse answer) {
    response_ = {};
    response_.result(answer.status);
    response_.keep_alive(keeps_alive_ = keeps_alive_ && !answer.feed);
    response_.set(http::field::content_type, answer.content_type);
    for (const auto& [name, value] : kConstantHeaders) response_.set(name, value);
    for (const auto& [name, value] : answer.headers) response_.set(name, value);
    if (!answer.feed)
      response_.content_length(answer.file ? answer.file_bytes : answer.body.size());
    if (answer.body.size() > kFilePieceBytes) close_after(limits_.file_piece_time);
    if (parser_->get().method() != http::verb::head) {
      response_.body() = std::move(answer.body);
      file_ = std::move(answer.file);
      file_bytes_left_ = answer.file_bytes;
      feed_ = std::move(answer.feed);
    }
    if (feed_) prepare_for_feed();
    http::async_write(
        socket_, response_,
        [self = shared_from_this()](error_code error, std::size_t) { self->go_on(error); });
  }

  void go_on(error_code error) {
    if (error) return;
    if (file_bytes_left_ > 0) return read_file_piece();
    file_.reset();
    if (feed_) {
      close_after(limits_.file_piece_time);
      return follow_feed();
    }
    if (keeps_alive_) read_request();
  }

  void prepare_for_feed() {
    error_code ignored;  // What waits in the kernel for a slow link only grows old.
    socket_.set_option(tcp::socket::send_buffer_size(kFeedBufferBytes), ignored);
    // Its client has nothing more to say, so this ends when it leaves, even if the feed is silent.
    socket_.async_wait(tcp::socket::wait_read, [weak = weak_from_this()](error_code) {
      if (const auto self = weak.lock()) self->close();
    });
  }

  void follow_feed() {
    if (std::string piece = feed_(); !piece.empty()) return send_piece(std::move(piece));
    poll_.expires_after(kPollInterval);
    poll_.async_wait([self = shared_from_this()](error_code) {
      if (self->socket_.is_open()) self->follow_feed();
    });
  }

  void read_file_piece() {
    close_after(limits_.file_piece_time);
    const std::size_t size = std::min<std::uint64_t>(kFilePieceBytes, file_bytes_left_);
    const auto read = [file = file_, size] {
      HttpResponse piece = {.body = std::string(size, '\0')};
      return file->read(piece.body.data(), std::ssize(piece.body)) ? piece : HttpResponse();
    };
    disk_.run(read, [self = shared_from_this()](HttpResponse piece) {
      // Otherwise the connection ends, and the client sees the lack.
      if (piece.status != 200 || piece.body.empty()) return;
      self->file_bytes_left_ -= piece.body.size();
      self->send_piece(std::move(piece.body));
    });
  }

  void send_piece(std::string bytes) {
    const std::string& piece = response_.body() = std::move(bytes);
    asio::async_write(
        socket_, asio::buffer(piece),
        [self = shared_from_this()](error_code error, std::size_t) { self->go_on(error); });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  asio::steady_timer poll_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
  bool keeps_alive_ = false;
  std::shared_ptr<std::istream> file_;
  std::uint64_t file_bytes_left_ = 0;
  std::function<std::string()> feed_;
  UploadTicket upload_;
  const HttpHandler& handler_;
  const HttpLimits& limits_;
  DiskThread& disk_;
  const UploadTicket& uploads_;
};

}  // namespace

class HttpServer::Listener {
 public:
  /// Fills in the port.
  Listener(HostPort& address, HttpHandler handler, const HttpLimits& limits)
      : handler_(std::move(handler)),
        limits_(limits),
        acceptor_(context_, {asio::ip::make_address(address.host), address.port}) {
    address.port = acceptor_.local_endpoint().port();
    accept();
    thread_ = std::jthread([this](const std::stop_token& stop) {
      const std::stop_callback end(stop, [this] { context_.stop(); });
      context_.run();
    });
  }

 private:
  void accept() {
    acceptor_.async_accept([this](error_code error, tcp::socket socket) {
      if (!error) admit(std::move(socket));
      // A lack of descriptors would fail again at once.
      pause_.expires_after(std::chrono::milliseconds(error ? 100 : 0));
      pause_.async_wait([this](error_code) { accept(); });
    });
  }

  void admit(tcp::socket socket) {
    std::erase_if(connections_, [](const auto& connection) { return connection.expired(); });
    if (connections_.size() == limits_.connections) {
      auto oldest = std::ranges::find_if(
          connections_, [](const auto& other) { return !other.lock()->is_sending_at_length(); });
      if (oldest == connections_.end()) oldest = connections_.begin();
      oldest->lock()->close();
      connections_.erase(oldest);
    }
    const auto connection =
        std::make_shared<Connection>(std::move(socket), handler_, limits_, disk_, uploads_);
    connections_.push_back(connection);
    connection->read_request();
  }

  HttpHandler handler_;
  HttpLimits limits_;
  const UploadTicket uploads_ = std::make_shared<std::monostate>();
  asio::io_context context_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_{context_};
  std::deque<std::weak_ptr<Connection>> connections_;
  DiskThread disk_{context_, limits_.disk_requests};
  std::jthread thread_;
};

HttpServer::HttpServer(const HostPort& address, HttpHandler handler, const HttpLimits& limits)
    : address_(address) {
  try {
    listener_ = std::make_unique<Listener>(address_, std::move(handler), limits);
  } catch (const boost::system::system_error& error) {
    throw Error("cannot listen on " + to_string(address) + ": " + error.code().message());
  }
}

HttpServer::~HttpServer() = default;

}  // namespace tagd
