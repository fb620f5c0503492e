#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <istream>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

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
  /// Follows the body without end. It gives what is to be sent next, if anything, and must not
  /// wait.
  std::function<std::string()> feed = {};
};

/// Makes a response that has to wait for the disk, on a thread that does nothing else.
using DiskWork = std::function<HttpResponse()>;

/// A response, one that will come later, or the channel that a WebSocket is to join.
using HttpAnswer = std::variant<HttpResponse, std::future<HttpResponse>, DiskWork, Channel*>;

/// Runs on the server's one thread, so it must not wait.
using HttpHandler = std::function<HttpAnswer(const HttpRequest&)>;

struct Route {
  std::string method;  ///< Any but GET needs the permission to change.
  std::string path;    ///< A last * stands for any ending.
  HttpHandler answer;
  bool is_public = false;  ///< It answers under any name, and to any page.
};

inline HttpResponse json_response(const std::string& json) {
  return {.content_type = "application/json", .body = json + '\n'};
}

inline HttpResponse refusal(int status, const std::string& cause) {
  return {.status = status, .body = cause + '\n'};
}

}  // namespace tagd
