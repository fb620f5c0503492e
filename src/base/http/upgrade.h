#pragma once

#include <utility>  // Boost 1.74's Asio needs it, and does not include it.

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>

namespace tagd {

/// A connection that has asked for a WebSocket, on its way from the server to a channel.
struct Upgrade {
  boost::asio::ip::tcp::socket socket;
  boost::beast::http::request<boost::beast::http::string_body> request;
};

}  // namespace tagd
