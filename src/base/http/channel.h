#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace tagd {

struct Upgrade;

struct ChannelOptions {
  std::string name;  ///< Of its thread.
  bool is_binary = false;
  std::size_t clients = 32;
  // What may wait for one client. The oldest makes room, but the newest always stays.
  std::size_t queued_messages = 256;
  std::size_t queued_bytes = 1 << 20;
  /// A client that takes longer than this over one message is dropped.
  std::chrono::milliseconds patience{5000};
  /// What a client says is ignored, and a longer message ends its connection.
  std::size_t peer_message_bytes = 1024;
};

/// A message counts once for each client.
struct ChannelCounts {
  std::size_t clients = 0;
  std::int64_t written = 0;
  std::int64_t dropped = 0;
  std::int64_t queued = 0;
  std::int64_t malformed = 0;
};

/// Sends each message to all of its WebSocket clients, from a thread of its own. Any thread may
/// call any member but `close`.
class Channel {
 public:
  using Compose = std::function<std::string()>;

  explicit Channel(ChannelOptions options);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  /// Costs one atomic load.
  [[nodiscard]] bool has_clients() const;
  [[nodiscard]] bool is_full() const;

  /// Never waits. `compose` runs on the channel's thread, once for all clients.
  void send(Compose compose);

  void adopt(Upgrade upgrade);

  /// Each client gets what is queued for it, and then a goodbye.
  void dismiss_clients();

  /// The same for good. It waits half a second at most.
  void close();

  [[nodiscard]] ChannelCounts counts() const;

 private:
  class Hub;
  std::unique_ptr<Hub> hub_;
};

}  // namespace tagd
