#include "tests/support/fake_robot.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <stdexcept>
#include <utility>

#include <boost/beast/websocket/detail/hybi13.hpp>

#include "base/clock.h"
#include "outputs/networktables/nt_values.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

bool is_readable(int descriptor, int timeout_ms) {
  pollfd request = {.fd = descriptor, .events = POLLIN, .revents = 0};
  return poll(&request, 1, timeout_ms) > 0;
}

}  // namespace

FakeRobot::FakeRobot(std::string protocol, bool spins, std::uint16_t port)
    : protocol_(std::move(protocol)),
      spins_(spins),
      listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = {};
  const int yes = 1;
  setsockopt(listener_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  socklen_t size = sizeof address;
  auto* any = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, any, size) != 0 || listen(listener_, 16) != 0 ||
      getsockname(listener_, any, &size) != 0) {
    throw std::runtime_error("cannot listen");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (is_readable(listener_, 10)) serve(stop);
    }
  });
}

FakeRobot::~FakeRobot() {
  thread_ = {};
  close(listener_);
}

std::vector<FakeRobot::Value> FakeRobot::values_of(const std::string& topic) const {
  const std::lock_guard lock(mutex_);
  return values_.contains(topic) ? values_.at(topic) : std::vector<Value>();
}

bool FakeRobot::has_topic(const std::string& topic) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(topics_, [&](const auto& entry) { return entry.second == topic; });
}

void FakeRobot::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  peer_ = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
  lock.unlock();
  const int yes = 1;
  setsockopt(peer_, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  unread_.clear();
  for (bool has_greeted = false; read_more(stop);) {
    if (!has_greeted && unread_.ends_with("\r\n\r\n")) {
      greet();
      has_greeted = true;
    }
    while (has_greeted && take_frame()) {
    }
  }
  lock.lock();
  close(std::exchange(peer_, -1));
  topics_.clear();
}

bool FakeRobot::read_more(const std::stop_token& stop) {
  while (is_paused || !is_readable(peer_, spins_ ? 0 : 10)) {
    if (stop.stop_requested()) return false;
    if (is_paused) std::this_thread::sleep_for(1ms);
  }
  std::array<char, 1 << 16> piece;
  const ssize_t count = recv(peer_, piece.data(), piece.size(), 0);
  arrival_ = monotonic_now();
  unread_.append(piece.data(), std::max<ssize_t>(count, 0));
  return count > 0 && !stop.stop_requested();
}

void FakeRobot::greet() {
  const std::string field = "Sec-WebSocket-Key: ";
  boost::beast::websocket::detail::sec_ws_accept_type proof;
  boost::beast::websocket::detail::make_sec_ws_accept(
      proof, unread_.substr(unread_.find(field) + field.size(), 24));
  const std::string answer =
      "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
      "Sec-WebSocket-Protocol: " +
      protocol_ + "\r\nSec-WebSocket-Accept: " + proof.c_str() + "\r\n\r\n";
  unread_.clear();
  ++connections;
  send(peer_, answer.data(), answer.size(), MSG_NOSIGNAL);
}

bool FakeRobot::take_frame() {
  const auto byte = [&](std::size_t i) { return static_cast<std::uint8_t>(unread_[i]); };
  if (unread_.size() < 2) return false;
  std::size_t size = byte(1) & 0x7F;
  const std::size_t mask_at = size < 126 ? 2 : size == 126 ? 4 : 10;
  if (unread_.size() < mask_at + 4) return false;
  if (size >= 126) size = 0;
  for (std::size_t i = 2; i < mask_at; ++i) size = size << 8 | byte(i);
  if (unread_.size() < mask_at + 4 + size) return false;
  std::string payload = unread_.substr(mask_at + 4, size);
  for (std::size_t i = 0; i < size; ++i)
    payload[i] = static_cast<char>(payload[i] ^ byte(mask_at + i % 4));
  if (byte(0) == 0x81) take_requests(payload);
  if (byte(0) == 0x82) take_values(payload);
  unread_.erase(0, mask_at + 4 + size);
  return true;
}

void FakeRobot::take_requests(const std::string& text) {
  const std::lock_guard lock(mutex_);
  for (const nlohmann::json& request : nlohmann::json::parse(text)) {
    const nlohmann::json& parameters = request.at("params");
    if (request["method"] == "publish") topics_[parameters["pubuid"]] = parameters["name"];
    if (request["method"] == "unpublish") topics_.erase(parameters["pubuid"].get<std::int64_t>());
  }
}

void FakeRobot::take_values(std::string_view bytes) {
  while (!bytes.empty()) {
    const NtUpdate update = take_nt_update(bytes);
    if (update.id == kNtClockId) {
      std::string answer;
      append_nt_value(answer, kNtClockId, (monotonic_now() + kClockLead) / 1us,
                      std::get<std::int64_t>(update.value));
      send_binary(answer);
    } else {
      const std::lock_guard lock(mutex_);
      values_[topics_.at(update.id)].push_back({update.time_us, arrival_});
    }
  }
}

void FakeRobot::send_frame(std::uint8_t first_byte, std::string_view payload) {
  const std::size_t size = payload.size();
  const int size_bytes = size < 126 ? 0 : size <= UINT16_MAX ? 2 : 8;
  std::string frame = {static_cast<char>(first_byte), static_cast<char>(size_bytes == 0   ? size
                                                                        : size_bytes == 2 ? 126
                                                                                          : 127)};
  for (int i = size_bytes - 1; i >= 0; --i) frame += static_cast<char>(size >> (8 * i));
  frame += payload;
  const std::lock_guard lock(mutex_);
  send(peer_, frame.data(), frame.size(), MSG_NOSIGNAL);
}

}  // namespace tagd
