#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <mutex>

#include "outputs/recording/frame_messages.h"
#include "outputs/recording/recording_schedule.h"
#include "outputs/recording/room_gauge.h"
#include "pipeline/output_worker.h"

namespace tagd {

/// Records while it is switched on, and if the settings say so, while the robot is enabled. It has
/// the one switch, which the settings, the dashboard and the robot all work; the last to do so
/// wins.
///
/// It copies each image, since holding frames would make the camera's pool grow, and pinned memory
/// is slow to get. For the same reason, a full queue refuses the newest frame.
class RecordingOutput : public Output {
 public:
  static constexpr std::size_t kMaxQueuedFrames = 4096;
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
  /// What the settings say.
  struct Plan {
    FrameMessages messages;
    RecordOptions options;
    Attachments attachments;
    std::optional<double> picture_fps;
    bool compresses;
  };

  struct Job {
    Circumstances circumstances;
    std::shared_ptr<const Plan> plan;
    std::deque<OdometrySample> odometry = {};
    bool compresses;
    bool has_robots_setup;
    std::optional<RosMessage> image = {};
    FrameReport report = {};
    std::optional<PoseInputs> pose_inputs = {};
    std::shared_ptr<const PeerResult> peer_result = {};
    std::shared_ptr<void> share_of_queue = {};
  };

  /// How far the output's own thread has come.
  struct Progress {
    bool is_recording = false;
    std::optional<Match> match;
    std::optional<double> minutes_left;
  };

  std::optional<Job> start_job(const Publication& publication);
  bool is_picture_due(const Publication& publication);
  void apply(const SettingsApplied& applied);
  void end_finishing();
  void write(Job& job, const std::stop_token& stop);
  FrameRecord record_of(Job& job);
  Attachments attachments_for(const Job& job);

  Write write_;
  std::atomic<std::size_t> queued_bytes_ = 0;
  std::atomic<std::int64_t> written_ = 0;  ///< The worker also counts frames that were only held.

  // Of the folder's cut files. Only the thread that applies settings and closes uses these.
  std::stop_source stop_finishing_;
  std::future<void> finishing_;

  // For the output's own thread.
  RecordingSchedule schedule_;
  RoomGauge gauge_;
  std::pair<Attachments, std::shared_ptr<const Layout>> attached_from_;
  Attachments attached_;

  mutable std::mutex mutex_;  ///< Guards all that follows but the worker.
  std::filesystem::path folder_;
  std::shared_ptr<const Plan> plan_;
  std::optional<Margins> margins_;
  std::deque<OdometrySample> odometry_;
  std::map<std::string, std::int64_t> picture_slots_;  ///< By camera: that of its last picture.
  Progress progress_;
  bool is_wanted_ = false;  ///< The settings or the dashboard have asked for this folder.
  bool is_on_ = false;
  bool is_forced_ = false;  ///< Somebody has switched it on, and so gets every picture as it is.
  bool has_refused_ = false;
  bool is_file_open_ = false;      ///< Or may be, once the queue is written.
  bool has_robots_setup_ = false;  ///< Some frame has had its mount or layout from the robot.

  OutputWorker<Job> worker_{"record", kMaxQueuedFrames,
                            std::bind_front(&RecordingOutput::write, this)};
};

}  // namespace tagd
