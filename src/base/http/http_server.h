#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include "base/host_port.h"
#include "base/http/http_message.h"

namespace tagd {

struct HttpLimits {
  std::size_t header_bytes = 8192;
  std::size_t body_bytes = 8192;
  std::size_t upload_bytes = 32 << 20;  ///< For the body of a PUT.
  std::size_t uploads = 2;              ///< That may exceed `body_bytes` at once.
  std::size_t connections = 64;         ///< One more closes the oldest, so idlers lock nobody out.
  std::size_t disk_requests = 64;       ///< That may wait for the disk at once.
  std::chrono::milliseconds exchange_time{5000};      ///< For a request, and for a small response.
  std::chrono::milliseconds work_time{60'000};        ///< For a response that another thread gives.
  std::chrono::milliseconds file_piece_time{30'000};  ///< A file as a whole may take any time.
};

/// Serves HTTP/1.1 for as long as it exists. One thread of its own does the network and another the
/// disk, so that a stalled disk delays only the requests that need it.
class HttpServer {
 public:
  /// Throws Error if it cannot listen there.
  HttpServer(const HostPort& address, HttpHandler handler, const HttpLimits& limits = {});
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// With the port that it really has.
  [[nodiscard]] const HostPort& address() const { return address_; }

 private:
  class Listener;
  HostPort address_;
  std::unique_ptr<Listener> listener_;
};

}  // namespace tagd
