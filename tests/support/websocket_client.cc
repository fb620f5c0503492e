#include "tests/support/websocket_client.h"

#include <stdexcept>

namespace tagd {
namespace {

constexpr int kText = 1;
constexpr int kClose = 8;
constexpr int kFinalBit = 0x80;
constexpr int kMaskBit = 0x80;
constexpr std::size_t kTwoLengthBytes = 126;

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

}  // namespace

WebSocketClient::WebSocketClient(std::uint16_t port, const std::string& path,
                                 const std::string& headers)
    : connection_(port) {
  connection_.send("GET " + path + " HTTP/1.1\r\n" + headers +
                   "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                   "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  std::string head;
  while (!head.ends_with("\r\n\r\n")) {
    const std::optional<std::string> byte = take(1);
    if (!byte) break;
    head += *byte;
  }
  if (!head.starts_with("HTTP/1.1 101")) throw std::runtime_error(head);
}

std::optional<std::string> WebSocketClient::receive() {
  const std::optional<std::string> head = take(2);
  if (!head) return std::nullopt;
  if ((head->front() & kFinalBit) == 0) throw std::runtime_error("a message came in fragments");
  std::size_t size = big_endian(head->substr(1));
  if (size >= kTwoLengthBytes)
    size = big_endian(take(size == kTwoLengthBytes ? 2 : 8).value_or(""));
  std::optional<std::string> payload = take(size);
  const int opcode = head->front() & 0x0F;
  last_was_text_ = opcode == kText;
  if (opcode != kClose) return payload;
  was_told_goodbye_ = true;
  send_frame(kClose, "");
  connection_.shut_down();
  return std::nullopt;
}

void WebSocketClient::send_text(std::string_view text) { send_frame(kText, text); }

std::optional<std::string> WebSocketClient::take(std::size_t count) {
  while (unread_.size() < count) {
    if (!connection_.receive_some(unread_)) return std::nullopt;
  }
  std::string bytes = unread_.substr(0, count);
  unread_.erase(0, count);
  return bytes;
}

void WebSocketClient::send_frame(int opcode, std::string_view payload) {
  const bool is_long = payload.size() >= kTwoLengthBytes;
  std::string frame = {static_cast<char>(kFinalBit | opcode),
                       static_cast<char>(kMaskBit | (is_long ? kTwoLengthBytes : payload.size()))};
  if (is_long) frame += {static_cast<char>(payload.size() >> 8), static_cast<char>(payload.size())};
  connection_.send(frame.append(4, '\0').append(payload));  // A mask of zeros changes nothing.
}

}  // namespace tagd
