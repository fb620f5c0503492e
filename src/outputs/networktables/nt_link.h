#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/host_port.h"
#include "outputs/networktables/nt_session.h"

namespace tagd {

/// Keeps a WebSocket open to the first of some NetworkTables servers that answers, on a thread of
/// its own.
class NtLink {
 public:
  static constexpr std::chrono::milliseconds kTick{100};
  static constexpr std::size_t kMaxMessageBytes = 1 << 20;

  /// Its members are called one at a time. If one throws, the connection is lost.
  class Client {
   public:
    /// `own_host` is this machine's address on the way to the server.
    virtual void on_connected(const HostPort& server, const std::string& own_host) = 0;
    virtual void on_tick() = 0;  ///< While connected.
    virtual void on_message(std::string_view bytes, bool is_text) = 0;
    /// The connection is lost, or there still is none. It must not throw.
    virtual void on_problem(const std::string& problem, bool is_malformed) = 0;
    /// Asked for whenever the socket has taken all before.
    virtual std::optional<NtMessage> next_message() = 0;

   protected:
    ~Client() = default;
  };

  NtLink(const std::vector<HostPort>& servers, Client& client);
  NtLink(const NtLink&) = delete;
  NtLink& operator=(const NtLink&) = delete;
  ~NtLink();

  /// The client has something to send. Any thread may say so, and never waits: if the link is idle,
  /// that thread sends the next message itself.
  void flush();

  /// After it, the client hears nothing more.
  void close();

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace tagd
