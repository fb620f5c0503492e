#include "outputs/websocket/websocket_output.h"

#include "formats/result/json_report.h"

namespace tagd {

void WebSocketOutput::publish(const Publication& publication) {
  if (!channel_.has_clients()) return;
  channel_.send([report = publication.report] { return to_json(report); });
}

Route WebSocketOutput::route() {
  return {"GET", "/api/results", [this](const HttpRequest&) { return &channel_; }};
}

}  // namespace tagd
