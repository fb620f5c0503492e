#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <mutex>

#include "outputs/recording/frame_messages.h"
#include "outputs/recording/recorder.h"
#include "pipeline/output_worker.h"

namespace tagd {

/// Records while it is switched on, and stands by otherwise. It has the one switch, which the
/// settings, the dashboard and the robot all work; the last to do so wins.
///
/// It copies each image, since holding frames would make the camera's pool grow, and pinned memory
/// is slow to get. For the same reason, a full queue refuses the newest frame.
class RecordingOutput : public Output {
 public:
  static constexpr std::size_t kMaxQueuedFrames = 1024;
  static constexpr std::size_t kMaxQueuedBytes = 64 << 20;

  /// Odometry is written with the next frame. Beyond this, the oldest samples go.
  static constexpr std::size_t kMaxWaitingOdometry = 512;

  /// Runs on the output's own thread, and throws Error for a frame that it loses.
  using Write = std::function<void(const RecordOptions&, const FrameRecord&)>;

  explicit RecordingOutput(Write write) : write_(std::move(write)) {}

  void publish(const Publication& publication) override;
  void notify(const Event& event) override;
  std::vector<Route> routes() override;
  void close() override;
  [[nodiscard]] std::optional<OutputStatus> status() const override;

 private:
  struct Job {
    RosMessage image;
    FrameReport report;
    std::optional<PoseInputs> pose_inputs;
    std::shared_ptr<const PeerResult> peer_result;
    std::shared_ptr<void> share_of_queue;
    RecordOptions options = {};
    Attachments attachments = {};
    std::shared_ptr<const FrameMessages> messages = {};
    std::deque<OdometrySample> odometry = {};
    bool ends_file = false;
  };

  void apply(const SettingsApplied& applied);
  void end_finishing();
  void write(Job& job, const std::stop_token& stop);

  Write write_;
  std::atomic<std::size_t> queued_bytes_ = 0;

  // Of the folder's cut files. Only the thread that applies settings and closes uses these.
  std::stop_source stop_finishing_;
  std::future<void> finishing_;

  mutable std::mutex mutex_;  ///< Guards the next nine.
  std::filesystem::path folder_;
  RecordOptions options_;
  Attachments attachments_;
  std::shared_ptr<const FrameMessages> messages_;
  std::deque<OdometrySample> odometry_;
  bool is_wanted_ = false;  ///< The settings or the dashboard have asked for this folder.
  bool is_on_ = false;
  bool has_refused_ = false;
  bool is_file_open_ = false;  ///< Or will be, once the queue is written.

  OutputWorker<Job> worker_{"record", kMaxQueuedFrames,
                            std::bind_front(&RecordingOutput::write, this)};
};

}  // namespace tagd
