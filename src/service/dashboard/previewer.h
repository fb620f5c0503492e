#pragma once

#include <atomic>
#include <map>
#include <thread>

#include "base/guarded.h"
#include "base/http/channel.h"
#include "pipeline/output.h"
#include "service/dashboard/mjpeg_streams.h"

namespace tagd {

/// Makes previews, streams and snapshots on a thread of low priority, and only while they are
/// wanted. That thread looks for frames by the clock, so detection neither wakes it nor waits for
/// it. Any thread may call any member.
class Previewer {
 public:
  static constexpr std::chrono::microseconds kInterval{1'000'000 / 15};  ///< For each camera.
  static constexpr std::size_t kMaxWaitingSnapshots = 16;

  Previewer();

  /// Keeps a share in the frame's buffer and a copy of its report, if its camera's turn has come.
  void offer(const Publication& publication);

  /// A PNG of one of the camera's next frames.
  HttpAnswer snapshot(const std::string& camera);

  /// docs/reference/http.md describes its messages.
  Channel& channel() { return channel_; }

  MjpegStreams& streams() { return streams_; }

 private:
  struct Sample {
    std::shared_ptr<const FrameBuffer> buffer;
    FrameReport report;
  };

  struct Slot {
    std::chrono::nanoseconds due = {};
    std::optional<Sample> sample = {};
  };

  struct SnapshotRequest {
    std::string camera;
    std::chrono::nanoseconds deadline;
    std::promise<HttpResponse> response = {};
  };

  [[nodiscard]] bool is_wanted() const {
    return channel_.has_clients() || streams_.has_viewers() || has_requests_;
  }
  void work(const std::stop_token& stop);
  void encode_and_send(const Sample& sample);
  std::vector<Sample> take_samples();
  std::vector<SnapshotRequest> take_requests(
      const std::function<bool(const SnapshotRequest&)>& is_chosen);

  // A short queue, since a late picture is worth little.
  Channel channel_{{.name = "previews",
                    .is_binary = true,
                    .queued_messages = kMaxCameras,
                    .queued_bytes = 256 << 10}};

  MjpegStreams streams_;

  std::mutex slots_mutex_;  ///< Guards the slots. Detection only ever tries it.
  std::map<std::string, Slot> slots_;
  Guarded<std::vector<SnapshotRequest>> requests_;
  std::atomic<bool> has_requests_ = false;

  // For the previewer's thread.
  PixelPool pool_;
  std::vector<std::uint8_t> gray_storage_;
  std::jthread thread_;
};

}  // namespace tagd
