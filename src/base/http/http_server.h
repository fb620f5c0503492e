#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include "base/http/http_message.h"
#include "base/http/listen_address.h"

namespace tagd {

struct HttpLimits {
  std::size_t header_bytes = 8192;
  std::size_t body_bytes = 8192;
  std::size_t connections = 64;  ///< One more closes the oldest, so idlers lock nobody out.
  std::chrono::milliseconds exchange_time{5000};      ///< For a request, and for a small response.
  std::chrono::milliseconds file_piece_time{30'000};  ///< A file as a whole may take any time.
};

/// Serves HTTP/1.1 on a thread of its own for as long as it exists.
class HttpServer {
 public:
  /// Throws Error if it cannot listen there.
  HttpServer(const ListenAddress& address, HttpHandler handler, const HttpLimits& limits = {});
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// With the port that it really has.
  [[nodiscard]] const ListenAddress& address() const { return address_; }

 private:
  class Listener;
  ListenAddress address_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace tagd
