#pragma once

#include "base/http/channel.h"
#include "pipeline/output.h"
#include "service/http/routes.h"

namespace tagd {

/// Each result as a text message, for the clients of /api/results. Not even a replay waits for
/// them.
class WebSocketOutput : public Output {
 public:
  void publish(const Publication& publication) override;
  void close() override { channel_.close(); }
  [[nodiscard]] OutputStatus status() const override { return channel_.status(); }

  [[nodiscard]] Route route();
  void dismiss_clients() { channel_.dismiss_clients(); }

 private:
  Channel channel_{{.name = "websocket"}};
};

}  // namespace tagd
