// Sends each input to a server of its own on loopback, which asks who may do what.

#include <sys/socket.h>

#include "base/http/http_server.h"
#include "service/http/routes.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/http_client.h"

void tagd::fuzz(std::string_view input) {
  static const HostPort kAnyPort = {"127.0.0.1", 0};
  const auto echo = [](const HttpRequest& request) { return HttpResponse{.body = request.body}; };
  static const HttpServer kServer(
      kAnyPort,
      std::bind_front(dispatch, std::vector<Route>{{"GET", "/", echo}, {"PUT", "/api/*", echo}},
                      Access(kAnyPort, "password", {"robot.example"})));
  LoopbackClient client(kServer.address().port);
  client.send(input);
  shutdown(client.descriptor(), SHUT_WR);
  client.receive();
}
