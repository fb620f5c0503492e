#include "outputs/networktables/camera_publisher.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "base/document/json_writer.h"

namespace tagd {
namespace {

bool is_loopback(const std::string& host) { return host.starts_with("127.") || host == "::1"; }

std::string percent_encoded(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const unsigned char byte : text) {
    if (std::isalnum(byte) != 0 || byte == '-' || byte == '_') {
      encoded += static_cast<char>(byte);
    } else {
      encoded += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
    }
  }
  return encoded;
}

/// Dashboards look only one level down.
std::string folder_of(std::string camera) {
  std::ranges::replace(camera, '/', '_');
  return "/CameraPublisher/" + camera;
}

}  // namespace

std::optional<HostPort> reachable_address(const HostPort& address, const std::string& own_host) {
  const bool is_own_ipv4 = own_host.find(':') == std::string::npos;
  if (address.host == "0.0.0.0" && !is_own_ipv4) return std::nullopt;
  if (address.host == "0.0.0.0" || address.host == "::") return HostPort{own_host, address.port};
  if (is_loopback(address.host) && !is_loopback(own_host)) return std::nullopt;
  return address;
}

StreamTopics::StreamTopics(NtSession& session, const std::string& camera)
    : folder_(folder_of(camera)),
      source_(session, folder_ + "/source", "string"),
      description_(session, folder_ + "/description", "string"),
      connected_(session, folder_ + "/connected", "boolean"),
      streams_(session, folder_ + "/streams", "string[]") {}

void StreamTopics::publish(const CameraStatus& camera, const HostPort& server,
                           std::int64_t now_us) {
  const std::string stream = "mjpg:http://" + to_string(server) +
                             "/api/stream?camera=" + percent_encoded(as_utf8(camera.name));
  const std::pair news(stream, camera.state == CameraState::kStreaming);
  if (std::exchange(published_, news) == news) return;
  const NtText only_stream = {stream};
  source_.set(now_us, NtText{"cv:"});  // Frames that a program has made.
  description_.set(now_us, NtText{"tagd"});
  connected_.set(now_us, news.second);
  streams_.set(now_us, std::span(&only_stream, 1));
}

}  // namespace tagd
