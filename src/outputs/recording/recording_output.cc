#include "outputs/recording/recording_output.h"

#include <algorithm>

#include "base/log.h"
#include "formats/ros/odometry_message.h"
#include "outputs/recording/record_table.h"
#include "outputs/recording/recording_routes.h"

namespace tagd {
namespace {

/// As the camera sent it. It lasts as long as the buffer.
CameraImage image_of(const FrameBuffer& buffer) {
  if (!buffer.jpeg().empty()) return {.bytes = buffer.jpeg(), .compression = Compression::kJpeg};
  PixelPool heap;
  const Pixels& pixels = buffer.on_host(heap);
  return {.bytes = pixels.bytes(),
          .width = pixels.view.width,
          .height = pixels.view.height,
          .stride_bytes = pixels.view.stride_bytes,
          .format = pixels.view.format,
          .bit_depth = pixels.view.bit_depth,
          .bayer = pixels.view.bayer};
}

Outputs open_recorder(const Settings& /*settings*/, RobotInputLog& /*inputs*/) {
  const auto write = [recorder = std::shared_ptr<Recorder>()](const RecordOptions& options,
                                                              const FrameRecord& frame) mutable {
    if (!recorder || recorder->options() != options) recorder = std::make_shared<Recorder>(options);
    recorder->write(frame);
  };
  return {std::make_shared<RecordingOutput>(write)};
}

}  // namespace

void RecordingOutput::publish(const Publication& publication) {
  if (const std::lock_guard lock(mutex_); !is_file_open_ && !is_on_) return;
  if (queued_bytes_ >= kMaxQueuedBytes) return worker_.count_drop();
  const CameraImage image = image_of(*publication.frame.buffer);
  queued_bytes_ += image.bytes.size();
  const auto release = [this, size = image.bytes.size()](void*) { queued_bytes_ -= size; };
  Job job = {.image = image_message(publication.report.source, image, publication.frame.time),
             .report = publication.report,
             .pose_inputs = publication.pose_inputs,
             .peer_result = publication.frame.peer_result,
             .share_of_queue = std::shared_ptr<void>(nullptr, release)};

  // The first frame after a pause was asked for is the last, and makes the file whole.
  const std::lock_guard lock(mutex_);
  job.options = options_;
  job.attachments = attachments_;
  job.messages = messages_;
  job.odometry = std::exchange(odometry_, {});
  job.ends_file = !is_on_;
  if (std::exchange(is_file_open_, is_on_) || is_on_) worker_.push_over_oldest(std::move(job));
}

void RecordingOutput::notify(const Event& event) {
  if (const auto* applied = std::get_if<SettingsApplied>(&event)) apply(*applied);
  if (const auto* asked = std::get_if<RecordingAsked>(&event)) {
    const std::lock_guard lock(mutex_);
    is_on_ = is_wanted_ && asked->is_on;
    if (asked->is_on && !is_wanted_ && !std::exchange(has_refused_, true))
      log_warning("the robot asks to record, but the settings name no folder under record");
  }
  if (const auto* sample = std::get_if<OdometrySample>(&event)) {
    const std::lock_guard lock(mutex_);
    if (odometry_.size() == kMaxWaitingOdometry) odometry_.pop_front();
    if (is_on_) odometry_.push_back(*sample);
  }
}

void RecordingOutput::apply(const SettingsApplied& applied) {
  const SettingValues& values = applied.settings.values;
  const auto has_changed = [&](const SettingRow& row) {
    return std::ranges::count(applied.changed, &row) > 0;
  };
  if (has_changed(kRecord.folder) && !values[kRecord.folder].empty()) {
    end_finishing();
    finishing_ = std::async(std::launch::async, finish_cut_recordings, values[kRecord.folder],
                            stop_finishing_.get_token());
  }
  const std::lock_guard lock(mutex_);
  folder_ = values[kRecord.folder];
  const bool is_asked_for =
      values.origin(kRecord.folder) != Origin::kImplied || values[kRecord.enabled];
  is_wanted_ = !folder_.empty() && (is_asked_for || (is_wanted_ && !has_changed(kRecord.folder)));
  is_on_ = is_wanted_ && (has_changed(kRecord.enabled) ? values[kRecord.enabled] : is_on_);
  if (!is_wanted_) return;  // A file that is open still gets its last frame.
  messages_ = std::make_shared<const FrameMessages>(applied.settings.cameras);
  options_ = record_options(values);
  options_.needs_version_2 = messages_->needs_version_2();
  attachments_ = std::make_shared<const std::vector<Attachment>>(applied.settings.documents);
}

std::vector<Route> RecordingOutput::routes() {
  const std::lock_guard lock(mutex_);
  return recording_routes(folder_);
}

void RecordingOutput::end_finishing() {
  if (!finishing_.valid()) return;
  finishing_.wait_for(kOutputClosingTime);
  std::exchange(stop_finishing_, {}).request_stop();
  finishing_.get();
}

void RecordingOutput::close() {
  end_finishing();
  worker_.close();
  write_ = nullptr;  // Ends the file here, since a camera's thread may be the last to let go.
}

std::optional<OutputStatus> RecordingOutput::status() const {
  OutputStatus status = worker_.status();
  const std::lock_guard lock(mutex_);
  status.state = is_on_ ? "recording" : "paused";
  return is_wanted_ ? std::optional(status) : std::nullopt;
}

void RecordingOutput::write(Job& job, const std::stop_token& /*stop*/) {
  std::vector<RosMessage> messages;
  std::ranges::transform(job.odometry, std::back_inserter(messages), odometry_message);
  std::ranges::move(
      job.messages->of(std::move(job.image), job.report, job.pose_inputs, job.peer_result.get()),
      std::back_inserter(messages));
  write_(job.options, {.number = job.report.frame,
                       .time = std::chrono::nanoseconds(job.report.capture_ns),
                       .messages = std::move(messages),
                       .attachments = job.attachments,
                       .ends_file = job.ends_file});
}

OutputKind recording_output() {
  return {.rows = kRecord.rows, .open = open_recorder, .complete = complete_record_settings};
}

}  // namespace tagd
