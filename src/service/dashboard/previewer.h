#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/http/channel.h"
#include "base/http/http_message.h"
#include "pipeline/output.h"

namespace tagd {

/// Makes previews and snapshots on a thread of low priority, and only while they are wanted. That
/// thread looks for frames by the clock, so detection neither wakes it nor waits for it. Any thread
/// may call any member.
class Previewer {
 public:
  static constexpr std::chrono::microseconds kInterval{1'000'000 / 15};  ///< For each camera.
  static constexpr std::size_t kMaxOrders = 16;

  Previewer();

  /// Keeps a share in the frame's pixels and a copy of its report, if its camera's turn has come.
  void offer(const Publication& publication);

  void note_settings(const Settings& settings);

  /// A PNG of one of the camera's next frames.
  HttpAnswer snapshot(const std::string& camera);

  /// docs/dashboard.md describes its messages.
  Channel& channel() { return channel_; }

 private:
  struct Shot {
    Frame frame;
    FrameReport report;
    std::optional<Lens> lens;
  };

  struct Slot {
    std::optional<Lens> lens;
    std::chrono::nanoseconds due = {};
    std::optional<Shot> shot = {};
  };

  struct Order {
    std::string camera;
    std::chrono::nanoseconds deadline;
    std::promise<HttpResponse> response = {};
  };

  [[nodiscard]] bool is_wanted() const { return channel_.has_clients() || has_orders_; }
  void work(const std::stop_token& stop);
  void develop(const Shot& shot);
  std::vector<Shot> take_shots();
  std::vector<Order> take_orders(const std::function<bool(const Order&)>& is_chosen);

  // A short queue, since a late picture is worth little.
  Channel channel_{{.name = "previews",
                    .is_binary = true,
                    .queued_messages = kMaxCameras,
                    .queued_bytes = 256 << 10}};
  std::mutex mutex_;  ///< For the next two.
  std::map<std::string, Slot> slots_;
  std::vector<Order> orders_;
  std::atomic<bool> has_orders_ = false;
  std::vector<std::uint8_t> gray_storage_;
  std::jthread thread_;
};

}  // namespace tagd
