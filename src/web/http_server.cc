#include "web/http_server.h"

#include <deque>
#include <optional>
#include <thread>
#include <utility>  // Boost 1.74's Asio needs it, and does not include it.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "tagd/error.h"

namespace tagd {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

/// Lives for as long as one of its reads or writes is pending.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket socket, const HttpHandler& handler, const HttpLimits& limits)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor()),
        buffer_(limits.header_bytes + limits.body_bytes),
        handler_(handler),
        limits_(limits) {}

  void read_request() {
    deadline_.expires_after(limits_.exchange_time);
    deadline_.async_wait([weak = weak_from_this()](error_code cancelled) {
      if (const auto self = weak.lock(); self && !cancelled) self->close();
    });
    parser_.emplace();
    parser_->header_limit(limits_.header_bytes);
    parser_->body_limit(limits_.body_bytes);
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

 private:
  void read_body() {
    http::async_read(
        socket_, buffer_, *parser_,
        [self = shared_from_this()](error_code error, std::size_t) { self->answer(error); });
  }

  void answer(error_code error) {
    if (!error) return send(handle(parser_->get()), parser_->keep_alive());
    if (error == http::error::header_limit) return refuse(431, "the header is too large\n");
    if (error == http::error::body_limit) return refuse(413, "the body is too large\n");
    if (error != http::error::end_of_stream) refuse(400, "not an HTTP request\n");
  }

  HttpResponse handle(const http::request<http::string_body>& request) {
    const std::string target(request.target());
    const bool is_head = request.method() == http::verb::head;
    try {
      return handler_({.method = is_head ? "GET" : std::string(request.method_string()),
                       .path = target.substr(0, target.find('?'))});
    } catch (const std::exception& error) {
      return {.status = 500, .body = error.what()};
    }
  }

  void refuse(int status, const char* cause) { send({.status = status, .body = cause}, false); }

  void send(HttpResponse answer, bool keep_alive) {
    response_ = {};
    response_.result(answer.status);
    response_.keep_alive(keep_alive);
    response_.set(http::field::content_type, answer.content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    if (answer.status == 405) response_.set(http::field::allow, "GET, HEAD");
    response_.content_length(answer.body.size());
    if (parser_->get().method() != http::verb::head) response_.body() = std::move(answer.body);
    http::async_write(socket_, response_,
                      [self = shared_from_this(), keep_alive](error_code error, std::size_t) {
                        if (!error && keep_alive) self->read_request();
                      });
  }

  tcp::socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer buffer_;
  std::optional<http::request_parser<http::string_body>> parser_;
  http::response<http::string_body> response_;
  const HttpHandler& handler_;
  const HttpLimits& limits_;
};

}  // namespace

class HttpServer::Listener {
 public:
  /// Fills in the port.
  Listener(ListenAddress& address, HttpHandler handler, const HttpLimits& limits)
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
      connections_.front().lock()->close();
      connections_.pop_front();
    }
    const auto connection = std::make_shared<Connection>(std::move(socket), handler_, limits_);
    connections_.push_back(connection);
    connection->read_request();
  }

  HttpHandler handler_;
  HttpLimits limits_;
  asio::io_context context_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_{context_};
  std::deque<std::weak_ptr<Connection>> connections_;
  std::jthread thread_;
};

HttpServer::HttpServer(const ListenAddress& address, HttpHandler handler, const HttpLimits& limits)
    : address_(address) {
  try {
    listener_ = std::make_unique<Listener>(address_, std::move(handler), limits);
  } catch (const boost::system::system_error& error) {
    throw Error("cannot listen on " + to_string(address) + ": " + error.code().message());
  }
}

HttpServer::~HttpServer() = default;

}  // namespace tagd
