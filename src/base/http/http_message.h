#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <istream>
#include <map>
#include <memory>
#include <string>
#include <variant>

namespace tagd {

class Channel;

/// A header that was not sent is empty.
struct HttpRequest {
  std::string method;                             ///< HEAD arrives as GET.
  std::string path;                               ///< Without the query, and not decoded.
  std::map<std::string, std::string> query = {};  ///< Decoded.
  std::string host = {};
  std::string origin = {};
  std::string authorization = {};
  std::string body = {};
};

struct HttpResponse {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body = {};
  std::map<std::string, std::string> headers = {};
  /// Takes the place of the body, and is sent piece by piece, `file_bytes` in all.
  std::shared_ptr<std::istream> file = {};
  std::uint64_t file_bytes = 0;
};

/// A response, one that another thread will give, or the channel that a WebSocket is to join.
using HttpAnswer = std::variant<HttpResponse, std::future<HttpResponse>, Channel*>;

/// Runs on the server's one thread, so it must not wait.
using HttpHandler = std::function<HttpAnswer(const HttpRequest&)>;

inline HttpResponse json_response(const std::string& json) {
  return {.content_type = "application/json", .body = json + '\n'};
}

inline HttpResponse refusal(int status, const std::string& cause) {
  return {.status = status, .body = cause + '\n'};
}

}  // namespace tagd
