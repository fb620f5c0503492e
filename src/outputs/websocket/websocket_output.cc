#include <atomic>

#include "base/http/channel.h"
#include "pipeline/output.h"
#include "pipeline/settings/service_table.h"

namespace tagd {
namespace {

/// Each result as a text message, for the clients of /api/results. Not even a replay waits for
/// them.
class WebSocketOutput : public Output {
 public:
  void publish(const Publication& publication) override {
    if (!channel_.has_clients()) return;
    channel_.send([report = publication.report] { return to_json(report); });
  }

  void notify(const Event& event) override {
    if (const auto* applied = std::get_if<SettingsApplied>(&event)) {
      has_server_ = applied->settings.values[kService.listen].has_value();
    }
    if (std::holds_alternative<ServerClosed>(event)) channel_.dismiss_clients();
  }

  std::vector<Route> routes() override {
    return {{"GET", "/api/results", [this](const HttpRequest&) { return &channel_; }}};
  }

  void close() override { channel_.close(); }

  [[nodiscard]] std::optional<OutputStatus> status() const override {
    if (!has_server_) return std::nullopt;
    const auto [clients, written, dropped, queued, malformed] = channel_.counts();
    const std::string state = clients == 1 ? "1 client" : std::to_string(clients) + " clients";
    return OutputStatus{"websocket", "", written, dropped, queued, state, malformed};
  }

 private:
  std::atomic<bool> has_server_ = false;
  Channel channel_{{.name = "websocket"}};
};

}  // namespace

OutputKind websocket_output() {
  return {.rows = {},
          .open = [](const Settings&,
                     RobotInputLog&) { return Outputs{std::make_shared<WebSocketOutput>()}; },
          .goes_first = true};
}

}  // namespace tagd
