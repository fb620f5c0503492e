#include "base/http/channel.h"

#include <gmock/gmock.h>

#include "base/http/http_server.h"
#include "tests/support/expectations.h"
#include "tests/support/websocket_client.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::StartsWith;

class WebSocket : public testing::Test {
 protected:
  std::uint16_t serve(const ChannelOptions& options) {
    channel_.emplace(options);
    server_.emplace(HostPort{"127.0.0.1", 0}, [this](const HttpRequest&) { return &*channel_; });
    return server_->address().port;
  }

  void send(const std::string& text) {
    channel_->send([=] { return text; });
  }

  /// Large enough for a few to fill the kernel's buffers.
  static std::string bulky(int number) { return std::to_string(number) + std::string(50'000, ' '); }

  std::optional<Channel> channel_;
  std::optional<HttpServer> server_;
};

TEST_F(WebSocket, ComposesEachMessageOnceForAllClients) {
  const std::uint16_t port = serve({.name = "test"});
  EXPECT_FALSE(channel_->has_clients());
  WebSocketClient one(port, "/");
  WebSocketClient other(port, "/");
  std::atomic<int> composed = 0;
  for (int i = 0; i < 100; ++i) channel_->send([&] { return std::to_string(composed++); });
  for (int i = 0; i < 100; ++i) {
    EXPECT_EQ(one.receive(), std::to_string(i));
    EXPECT_EQ(other.receive(), std::to_string(i));
  }
  EXPECT_TRUE(one.last_was_text());
  EXPECT_TRUE(eventually([&] { return channel_->counts().written == 200; }));
  EXPECT_EQ(channel_->counts().clients, 2);
}

TEST_F(WebSocket, ASlowClientLosesTheOldestAndDelaysNoOther) {
  const std::uint16_t port = serve({.name = "test", .queued_messages = 4, .patience = 1h});
  WebSocketClient slow(port, "/");
  WebSocketClient quick(port, "/");
  constexpr int kCount = 300;
  for (int i = 0; i < kCount; ++i) {
    send(bulky(i));
    ASSERT_TRUE(quick.receive() == bulky(i));
  }
  int received = 1;
  while (std::stoi(slow.receive().value()) != kCount - 1) ++received;
  EXPECT_LT(received, kCount / 2);
  EXPECT_EQ(channel_->counts().dropped, kCount - received);
}

TEST_F(WebSocket, AClientThatNeverReadsCostsBoundedMemoryAndIsDropped) {
  const ChannelOptions options = {.name = "test", .queued_bytes = 200'000, .patience = 300ms};
  const WebSocketClient deaf(serve(options), "/");
  std::int64_t most_queued = 0;
  EXPECT_TRUE(eventually([&] {
    send(bulky(0));
    most_queued = std::max(most_queued, channel_->counts().queued);
    return !channel_->has_clients();
  }));
  EXPECT_LE(most_queued, 4);  // Three fit, and one more is there for an instant.
  EXPECT_GT(channel_->counts().dropped, 0);
  EXPECT_EQ(channel_->counts().queued, 0);
}

TEST_F(WebSocket, IgnoresAShortMessageAndEndsAtALongOrMalformedOne) {
  const std::uint16_t port = serve({.name = "test", .peer_message_bytes = 100});
  WebSocketClient chatty(port, "/");
  WebSocketClient wordy(port, "/");
  WebSocketClient garbled(port, "/");
  chatty.send_text(std::string(100, 'a'));
  wordy.send_text(std::string(101, 'a'));
  garbled.connection().send(std::string(20, '\xff'));
  EXPECT_EQ(wordy.receive(), std::nullopt);
  EXPECT_EQ(garbled.receive(), std::nullopt);
  EXPECT_TRUE(eventually([&] { return channel_->counts().malformed == 2; }));
  send("still here");
  EXPECT_EQ(chatty.receive(), "still here");
}

TEST_F(WebSocket, RefusesAPlainRequestAndOneClientTooMany) {
  const std::uint16_t port = serve({.name = "test", .clients = 1});
  EXPECT_THAT(http_get(port, "/"), StartsWith("HTTP/1.1 426"));
  {
    const WebSocketClient first(port, "/");
    EXPECT_THAT(message_of<std::runtime_error>([&] { const WebSocketClient second(port, "/"); }),
                StartsWith("HTTP/1.1 503"));
  }
  EXPECT_TRUE(eventually([&] { return !channel_->has_clients(); }));
}

TEST_F(WebSocket, SaysGoodbyeAfterTheLastMessage) {
  WebSocketClient client(serve({.name = "test"}), "/");
  for (int i = 0; i < 20; ++i) send(std::to_string(i));
  channel_->dismiss_clients();
  for (int i = 0; i < 20; ++i) EXPECT_EQ(client.receive(), std::to_string(i));
  EXPECT_EQ(client.receive(), std::nullopt);
  EXPECT_TRUE(client.was_told_goodbye());
}

}  // namespace
}  // namespace tagd
