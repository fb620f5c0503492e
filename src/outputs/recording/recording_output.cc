#include <atomic>
#include <mutex>

#include "formats/result/json_report.h"
#include "pipeline/output.h"
#include "pipeline/output_worker.h"

namespace tagd {
namespace {

CameraImage as_sent(const Frame& frame) {
  if (!frame.jpeg.empty()) return {.bytes = frame.jpeg, .compression = Compression::kJpeg};
  return {.bytes = frame.bytes(),
          .width = frame.view.width,
          .height = frame.view.height,
          .stride_bytes = frame.view.stride_bytes,
          .format = frame.view.format,
          .bit_depth = frame.view.bit_depth};
}

/// It copies each image, since holding frames would make the camera's pool grow, and pinned memory
/// is slow to get. For the same reason, a full queue refuses the newest frame.
class RecordingOutput : public Output {
 public:
  explicit RecordingOutput(std::function<void(const RecordedFrame&)> write)
      : write_(std::move(write)) {}

  void publish(const Publication& publication) override {
    if (!is_file_open_ && !is_on_) return;
    if (queued_bytes_ >= kMaxQueuedRecordingBytes) return worker_.count_drop();
    const CameraImage image = as_sent(publication.frame);
    queued_bytes_ += image.bytes.size();
    const auto release = [this, size = image.bytes.size()](void*) { queued_bytes_ -= size; };
    Job job = {.image = image_message(publication.report.source, image, publication.frame.time),
               .report = publication.report,
               .pose_inputs = std::string(publication.pose_inputs),
               .share_of_queue = std::shared_ptr<void>(nullptr, release)};

    // The first frame after a pause was asked for is the last, and makes the file whole.
    const std::lock_guard lock(mutex_);
    job.attachments = attachments_;
    job.ends_file = !is_on_;
    const bool was_open = is_file_open_.exchange(!job.ends_file);
    if (was_open || !job.ends_file) worker_.push_over_oldest(std::move(job));
  }

  void note_settings(const Settings& settings) override {
    const std::lock_guard lock(mutex_);
    attachments_ = std::make_shared<const std::vector<Attachment>>(settings.documents);
  }

  void switch_recording(bool is_on) override { is_on_ = is_on; }
  void close() override {
    worker_.close();
    write_ = nullptr;  // Ends the file here, since a camera's thread may be the last to let go.
  }

  [[nodiscard]] OutputStatus status() const override {
    OutputStatus status = worker_.status();
    status.state = is_on_ ? "recording" : "paused";
    return status;
  }

 private:
  struct Job {
    RosMessage image;
    FrameReport report;
    std::string pose_inputs;
    std::shared_ptr<void> share_of_queue;
    Attachments attachments = {};
    bool ends_file = false;
  };

  void write(Job& job, const std::stop_token& /*stop*/) {
    RecordedFrame frame = {.number = job.report.frame,
                           .time = std::chrono::nanoseconds(job.report.capture_ns),
                           .messages = {},
                           .attachments = job.attachments,
                           .ends_file = job.ends_file};
    // The result first, so that no cut leaves an image without its result.
    frame.messages.push_back(
        text_message('/' + job.report.source + "/result", to_json(job.report)));
    if (!job.pose_inputs.empty()) {
      frame.messages.push_back(
          text_message('/' + job.report.source + kPoseInputsTopic, job.pose_inputs));
    }
    frame.messages.push_back(std::move(job.image));
    write_(frame);
  }

  std::function<void(const RecordedFrame&)> write_;
  std::mutex mutex_;
  Attachments attachments_;
  std::atomic<bool> is_on_ = true;
  std::atomic<bool> is_file_open_ = false;  ///< Or will be, once the queue is written.
  std::atomic<std::size_t> queued_bytes_ = 0;
  OutputWorker<Job> worker_{"record", kMaxQueuedRecordings,
                            std::bind_front(&RecordingOutput::write, this)};
};

}  // namespace

std::unique_ptr<Output> make_recording_output(std::function<void(const RecordedFrame&)> write) {
  return std::make_unique<RecordingOutput>(std::move(write));
}

}  // namespace tagd
