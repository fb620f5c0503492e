#include <gtest/gtest.h>

#include "service/http/routes.h"

namespace tagd {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kNetwork = "0.0.0.0";

/// The status from a router that believes it listens there. Nothing is opened.
int status_of(const HttpRequest& request, const char* address, const std::string& token = "") {
  const HttpHandler accept = [](const HttpRequest&) { return HttpResponse(); };
  std::vector<Route> routes = status_routes([] { return ServiceStatus(); });
  routes.push_back({"GET", "/thing", accept});
  routes.push_back({"PATCH", "/thing", accept});
  const Access access({.host = address}, token, {"Vision.Example"});
  return std::get<HttpResponse>(dispatch(routes, access, request)).status;
}

TEST(Access, KnowsItselfByAddressesAndLocalNames) {
  for (const char* host : {"10.12.34.11:5800", "[fe80::1]:5800", "LocalHost", "orin.local:5800",
                           "orin.local.", "vision.example:80", ""}) {
    EXPECT_EQ(status_of({.method = "GET", .path = "/thing", .host = host}, kNetwork), 200) << host;
  }
  for (const char* host : {"other.example:5800", "127.0.0.1.example", "localhost.example", "["}) {
    EXPECT_EQ(status_of({.method = "GET", .path = "/thing", .host = host}, kNetwork), 403) << host;
  }
  EXPECT_EQ(status_of({.method = "GET", .path = "/thing", .host = "next-door.local"}, kLoopback),
            403);
}

TEST(Access, TheStatusAnswersUnderAnyName) {
  for (const char* path : {"/healthz", "/api/status", "/metrics"}) {
    const HttpRequest request = {
        .method = "GET", .path = path, .host = "a.example", .origin = "http://b.example"};
    EXPECT_EQ(status_of(request, kNetwork, "a long secret"), 200);
  }
}

TEST(Access, RefusesThePagesOfOtherSites) {
  const auto from = [](const char* origin) {
    return status_of(
        {.method = "PATCH", .path = "/thing", .host = "localhost:5800", .origin = origin},
        kLoopback);
  };
  EXPECT_EQ(from("http://localhost:5800"), 200);
  EXPECT_EQ(from("https://vision.example"), 200);
  EXPECT_EQ(from("http://localhost:8000"), 403);
  EXPECT_EQ(from("http://other.example:5800"), 403);
  EXPECT_EQ(from("null"), 403);
}

TEST(Access, AChangeNeedsLoopbackOrTheToken) {
  const auto with = [](const char* authorization) {
    return HttpRequest{.method = "PATCH", .path = "/thing", .authorization = authorization};
  };
  EXPECT_EQ(status_of(with(""), kLoopback), 200);
  EXPECT_EQ(status_of(with("Bearer "), kNetwork), 403);
  for (const char* address : {kLoopback, kNetwork}) {
    EXPECT_EQ(status_of(with("Bearer secret"), address, "secret"), 200);
    for (const char* wrong : {"", "secret", "Bearer ", "Bearer secre", "Bearer secretsecret"}) {
      EXPECT_EQ(status_of(with(wrong), address, "secret"), 401) << wrong;
    }
  }
}

}  // namespace
}  // namespace tagd
