#include <gmock/gmock.h>

#include <latch>
#include <list>
#include <sstream>

#include "base/http/http_server.h"
#include "service/http/routes.h"
#include "tagd/error.h"
#include "tests/support/expectations.h"
#include "tests/support/http_client.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

class Http : public testing::Test {
 protected:
  std::uint16_t serve(CameraState state, const HttpLimits& limits = {.exchange_time = 1h}) {
    ServiceStatus status;
    status.cameras.emplace_back().name = "front";
    status.cameras[0].state = state;
    return serve(std::bind_front(dispatch, status_routes([=] { return status; }),
                                 Access({"127.0.0.1"}, "", {})),
                 limits);
  }

  std::uint16_t serve(const HttpHandler& handler,
                      const HttpLimits& limits = {.exchange_time = 1h}) {
    server_.emplace(HostPort{"127.0.0.1", 0}, handler, limits);
    return server_->address().port;
  }

  std::string answer_to(const std::string& request) {
    return LoopbackClient(serve(CameraState::kStreaming)).send(request).receive();
  }

  std::optional<HttpServer> server_;
};

TEST_F(Http, HealthFollowsTheCameras) {
  EXPECT_THAT(http_get(serve(CameraState::kStreaming), "/healthz?any=thing"),
              AllOf(StartsWith("HTTP/1.1 200"), EndsWith("ok\n")));
  EXPECT_THAT(http_get(serve(CameraState::kDown), "/healthz"),
              AllOf(StartsWith("HTTP/1.1 503"), EndsWith("front: down\n")));
}

TEST_F(Http, ServesItsRoutesAndNothingElse) {
  const std::uint16_t port = serve(CameraState::kDown);
  EXPECT_THAT(http_get(port, "/api/status"),
              AllOf(HasSubstr("application/json"), HasSubstr(R"("state":"down")")));
  EXPECT_THAT(http_get(port, "/metrics"), HasSubstr("\ntagd_healthy 0\n"));
  EXPECT_THAT(http_get(port, "/other"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(answer_to("POST /healthz HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi"),
              StartsWith("HTTP/1.1 405"));
}

TEST_F(Http, KeepsAConnectionAndSendsNoBodyForHead) {
  EXPECT_THAT(answer_to("HEAD /healthz HTTP/1.1\r\n\r\nGET /healthz HTTP/1.0\r\n\r\n"),
              AllOf(HasSubstr("Content-Length: 3\r\n\r\nHTTP/1.1 200"), EndsWith("ok\n")));
}

TEST_F(Http, RefusesWhatIsTooLargeOrNotHttp) {
  EXPECT_THAT(answer_to("GET /" + std::string(9000, 'a')), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(answer_to("POST /healthz HTTP/1.1\r\nContent-Length: 999999999\r\n\r\nabc"),
              StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(answer_to("\x01 hello\r\n\r\n"), StartsWith("HTTP/1.1 400"));
}

TEST(HttpUploads, OnlyAPutMayBeLargeAndOnlySoManyAtOnce) {
  const auto measure = [](const HttpRequest& request) {
    return HttpResponse{.body = std::to_string(request.body.size())};
  };
  const HttpServer server({"127.0.0.1", 0}, measure, {.upload_bytes = 50'000, .uploads = 1});
  const auto announce = [&](LoopbackClient&& client, const std::string& method, int bytes) {
    return client
        .send(method + " / HTTP/1.0\r\nContent-Length: " + std::to_string(bytes) + "\r\n\r\n")
        .receive();
  };
  const std::uint16_t port = server.address().port;
  EXPECT_THAT(announce(LoopbackClient(port), "POST", 9000), StartsWith("HTTP/1.1 413"));
  EXPECT_THAT(announce(LoopbackClient(port), "PUT", 50'001), StartsWith("HTTP/1.1 413"));

  LoopbackClient slow(port);
  slow.send("PUT / HTTP/1.0\r\nContent-Length: 50000\r\n\r\n");
  EXPECT_EQ(body_of(http_request(port, "PUT", "/", "small")), "5");  // By now it has read that.
  EXPECT_THAT(announce(LoopbackClient(port), "PUT", 9000), StartsWith("HTTP/1.1 503"));
  EXPECT_EQ(body_of(slow.send(std::string(50'000, 'a')).receive()), "50000");
}

TEST(HttpWork, MayTakeLongerThanAnExchange) {
  const auto slowly = [](const HttpRequest&) {
    return std::async(std::launch::async, [] {
      std::this_thread::sleep_for(1500ms);
      return HttpResponse{.body = "done"};
    });
  };
  const HttpServer server({"127.0.0.1", 0}, slowly, {.exchange_time = 1000ms});
  EXPECT_EQ(body_of(http_get(server.address().port, "/")), "done");
}

TEST(HttpWork, ThatFailsLaterIsAnsweredWithItsCause) {
  const auto failing = [](const HttpRequest&) {
    return std::async(std::launch::async, []() -> HttpResponse {
      std::this_thread::sleep_for(50ms);
      throw Error("no luck");
    });
  };
  const HttpServer server({"127.0.0.1", 0}, failing);
  EXPECT_THAT(http_get(server.address().port, "/"),
              AllOf(StartsWith("HTTP/1.1 500"), EndsWith("no luck\n")));
}

TEST(HttpFeeds, OneThatIsSilentEndsWhenItsClientLeaves) {
  const auto source = std::make_shared<std::string>();
  const auto feed = [&](const HttpRequest&) {
    return HttpResponse{.feed = [source] { return *source; }};
  };
  const HttpServer server({"127.0.0.1", 0}, feed, {.file_piece_time = 1h});
  std::string head;
  ASSERT_TRUE(
      LoopbackClient(server.address().port).send("GET / HTTP/1.1\r\n\r\n").receive_some(head));
  EXPECT_TRUE(eventually([&] { return source.use_count() == 1; }));
}

TEST_F(Http, ClosesAConnectionThatNeverFinishesItsRequest) {
  const std::uint16_t port = serve(CameraState::kStreaming, {.exchange_time = 50ms});
  EXPECT_EQ(LoopbackClient(port).send("GET /hea").receive(), "");
}

TEST_F(Http, IdleConnectionsLockNobodyOut) {
  const std::uint16_t port =
      serve(CameraState::kStreaming, {.connections = 4, .exchange_time = 1h});
  std::list<LoopbackClient> idlers;
  for (int i = 0; i < 20; ++i) idlers.emplace_back(port);
  EXPECT_THAT(http_get(port, "/healthz"), EndsWith("ok\n"));
  EXPECT_EQ(idlers.front().receive(), "");
}

TEST_F(Http, DecodesTheQuery) {
  const std::uint16_t port =
      serve([](const HttpRequest& request) { return HttpResponse{.body = request.query.at("a")}; });
  EXPECT_EQ(body_of(http_get(port, "/?flag&b=1&a=%2Fdev+%c3%a9%zz%41")), "/dev \u00e9%zzA");
  EXPECT_EQ(body_of(http_get(port, "/?a=%4")), "%4");
}

TEST_F(Http, AnswersOthersWhileAResponseIsDue) {
  std::promise<HttpResponse> promise;
  const std::uint16_t port = serve([&](const HttpRequest& request) -> HttpAnswer {
    if (request.path == "/later") return promise.get_future();
    return std::promise<HttpResponse>().get_future();
  });
  LoopbackClient patient(port);
  patient.send("GET /later HTTP/1.0\r\n\r\n");
  EXPECT_THAT(http_get(port, "/never"), StartsWith("HTTP/1.1 503"));
  promise.set_value({.body = "at last"});
  EXPECT_THAT(patient.receive(), EndsWith("at last"));
}

/// A file on a disk that does not answer.
class StalledFile : public std::streambuf {
 public:
  explicit StalledFile(std::latch& release) : release_(release) {}

 private:
  int_type underflow() override {
    release_.wait();
    return traits_type::eof();
  }

  std::latch& release_;
};

TEST_F(Http, AStalledDiskDelaysOnlyWhatNeedsItAndOnlySoMuchWaits) {
  std::latch release(1);
  StalledFile file(release);
  const std::uint16_t port = serve(
      [&](const HttpRequest& request) -> HttpAnswer {
        if (request.path == "/list") return DiskWork([] { return HttpResponse{.body = "listed"}; });
        if (request.path != "/file") return HttpResponse{.body = "ok"};
        return HttpResponse{.file = std::make_shared<std::istream>(&file), .file_bytes = 1};
      },
      {.disk_requests = 2, .exchange_time = 1h});
  LoopbackClient download(port);
  std::string head;
  EXPECT_TRUE(download.send("GET /file HTTP/1.0\r\n\r\n").receive_some(head));
  EXPECT_EQ(body_of(http_get(port, "/healthz")), "ok");
  LoopbackClient lister(port);
  lister.send("GET /list HTTP/1.0\r\n\r\n");
  EXPECT_EQ(body_of(http_get(port, "/healthz")), "ok");
  EXPECT_THAT(http_get(port, "/list"), StartsWith("HTTP/1.1 503"));

  release.count_down();
  EXPECT_THAT(lister.receive(), EndsWith("listed"));
  server_.reset();
}

TEST_F(Http, AFileThatThrowsEndsItsDownload) {
  const auto file = std::make_shared<std::istringstream>("short");
  file->exceptions(std::ios::failbit);
  const std::uint16_t port =
      serve([&](const HttpRequest&) { return HttpResponse{.file = file, .file_bytes = 9}; });
  EXPECT_THAT(LoopbackClient(port).send("GET / HTTP/1.0\r\n\r\n").receive(), EndsWith("\r\n\r\n"));
}

TEST_F(Http, AFileMayOutlastTheExchangeTimeAndOtherConnections) {
  std::string bytes;  // More than the kernel's buffers hold.
  for (int i = 0; i < 20'000'000; ++i) bytes += static_cast<char>(i % 251);
  const auto file = std::make_shared<std::istringstream>(bytes + "written since");
  const std::uint16_t port = serve(
      [&](const HttpRequest&) { return HttpResponse{.file = file, .file_bytes = bytes.size()}; },
      {.connections = 2, .exchange_time = 1s});
  LoopbackClient client(port);
  std::string response;
  ASSERT_TRUE(client.send("GET / HTTP/1.0\r\n\r\n").receive_some(response));
  std::list<LoopbackClient> idlers;
  for (int i = 0; i < 5; ++i) idlers.emplace_back(port);
  EXPECT_EQ(idlers.back().receive(), "");  // That took the exchange time.
  EXPECT_TRUE(body_of(response + client.receive()) == bytes);
}

}  // namespace
}  // namespace tagd
