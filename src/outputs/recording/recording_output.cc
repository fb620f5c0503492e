#include "outputs/recording/recording_output.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/log.h"
#include "formats/recording/recording_names.h"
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

RosMessage compressed(const RosMessage& message) {
  const auto [image, time, camera] = parse_image(message.type, message.cdr, message.metadata);
  PixelPool heap;
  const std::string jpeg = jpeg_of(FrameBuffer(image, heap));
  return image_message(std::string(camera),
                       {.bytes = as_bytes(jpeg), .compression = Compression::kJpeg}, time);
}

std::optional<Margins> margins_of(const SettingValues& values) {
  if (!values[kRecord.while_enabled]) return std::nullopt;
  return Margins{from_ms(1e3 * values[kRecord.before_s]), from_ms(1e3 * values[kRecord.after_s])};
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
  std::optional<Job> job = start_job(publication);
  if (!job) return;
  if (job->circumstances.has_picture) {
    const CameraImage image = image_of(*publication.frame.buffer);
    queued_bytes_ += image.bytes.size();
    const auto release = [this, size = image.bytes.size()](void*) { queued_bytes_ -= size; };
    job->share_of_queue = std::shared_ptr<void>(nullptr, release);
    job->image = image_message(publication.report.source, image, publication.frame.time);
  }
  job->report = publication.report;
  job->pose_inputs = publication.pose_inputs;
  job->peer_result = publication.frame.peer_result;

  // The first frame after a pause was asked for is the last, and makes the file whole.
  const std::lock_guard lock(mutex_);
  job->circumstances.is_switched_on = is_on_;
  job->circumstances.margins = margins_;
  const bool is_last = !is_on_ && !margins_;
  if (is_last && !(is_file_open_ && job->image)) return;
  is_file_open_ = !is_last;
  job->odometry = std::exchange(odometry_, {});
  worker_.push_over_oldest(*std::move(job));
}

/// Nothing if the frame is not wanted, or finds no room.
std::optional<RecordingOutput::Job> RecordingOutput::start_job(const Publication& publication) {
  const std::lock_guard lock(mutex_);
  const std::optional<PoseInputs>& inputs = publication.pose_inputs;
  has_robots_setup_ |= inputs && (inputs->mount || inputs->layout);
  const bool is_last = !is_on_ && !margins_;
  if (is_last && !is_file_open_) return std::nullopt;
  // A switch that was left on must not make one match take the room of all.
  const bool is_whole = is_forced_ && !publication.robot.match && !progress_.match;
  const bool wants_picture = is_whole || is_last || is_picture_due(publication);
  const bool has_room = queued_bytes_ < kMaxQueuedBytes;
  if (wants_picture && !has_room) {
    worker_.count_drop();
    if (!plan_->picture_fps) return std::nullopt;  // Otherwise its result can do without.
  }
  Job job;
  job.circumstances.time = publication.captured;
  job.circumstances.robot = publication.robot;
  job.circumstances.has_picture = wants_picture && has_room;
  job.plan = plan_;
  job.compresses = plan_->compresses && !is_whole;
  job.has_robots_setup = has_robots_setup_;
  if (publication.robot.time_us || plan_->picture_fps || margins_)
    job.circumstances.robot.latency_ms = to_ms(monotonic_now() - publication.captured);
  return job;
}

/// All cameras go by the same slots of time, so that a replay can fuse their pictures.
bool RecordingOutput::is_picture_due(const Publication& publication) {
  if (!plan_->picture_fps) return true;
  const auto slot =
      static_cast<std::int64_t>(to_ms(publication.captured) / 1e3 * *plan_->picture_fps);
  const auto [last, is_first] = picture_slots_.try_emplace(publication.report.source, slot);
  return std::exchange(last->second, slot) != slot || is_first;
}

void RecordingOutput::notify(const Event& event) {
  if (const auto* applied = std::get_if<SettingsApplied>(&event)) apply(*applied);
  if (const auto* asked = std::get_if<RecordingAsked>(&event)) {
    const std::lock_guard lock(mutex_);
    is_forced_ = is_on_ = is_wanted_ && asked->is_on;
    if (asked->is_on && !is_wanted_ && !std::exchange(has_refused_, true))
      log_warning("the robot asks to record, but the settings name no folder under record");
  }
  if (const auto* sample = std::get_if<OdometrySample>(&event)) {
    const std::lock_guard lock(mutex_);
    if (odometry_.size() == kMaxWaitingOdometry) odometry_.pop_front();
    if (is_on_ || margins_) odometry_.push_back(*sample);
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
  if (has_changed(kRecord.enabled)) {
    is_on_ = values[kRecord.enabled];
    // Not so by the first settings, nor by those that stop following the robot.
    is_forced_ = values.origin(kRecord.enabled) == Origin::kOverride ||
                 (plan_ && !has_changed(kRecord.while_enabled));
  }
  is_on_ = is_on_ && is_wanted_;
  is_forced_ = is_forced_ && is_on_;
  margins_ = is_wanted_ ? margins_of(values) : std::nullopt;
  if (!is_wanted_) return;  // A file that is open still gets its last frame.
  Plan plan = {FrameMessages(applied.settings.cameras), record_options(values),
               std::make_shared<const std::vector<Attachment>>(applied.settings.documents),
               values.find(kRecord.picture_fps), values[kRecord.compress]};
  plan_ = std::make_shared<const Plan>(std::move(plan));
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
  if (!is_wanted_) return std::nullopt;
  status.written = written_;
  const bool is_recording = is_on_ || (margins_ && progress_.is_recording);
  status.state = is_recording ? "recording" : margins_ ? "waiting" : "paused";
  status.recorder = {is_on_, progress_.match ? label_of(*progress_.match) : "",
                     progress_.minutes_left};
  return status;
}

void RecordingOutput::write(Job& job, const std::stop_token& /*stop*/) {
  RecordOptions options = job.plan->options;
  options.needs_version_2 = job.plan->messages.needs_version_2() || job.has_robots_setup;
  FrameRecord frame = record_of(job);
  gauge_.count(size_of(frame), job.circumstances.time, options);
  const std::deque<FrameRecord> due = schedule_.take(std::move(frame), job.circumstances);
  {
    const std::lock_guard lock(mutex_);
    progress_ = {schedule_.is_recording(), schedule_.match(), gauge_.minutes_left()};
  }
  for (const FrameRecord& one : due) {
    write_(options, one);
    ++written_;
  }
}

FrameRecord RecordingOutput::record_of(Job& job) {
  if (job.compresses && job.image && job.image->type == kImageType)
    job.image = compressed(*job.image);
  std::vector<RosMessage> messages;
  std::ranges::transform(job.odometry, std::back_inserter(messages), odometry_message);
  std::ranges::move(job.plan->messages.of(std::move(job.image), job.report, job.circumstances.robot,
                                          job.pose_inputs, job.peer_result.get()),
                    std::back_inserter(messages));
  return {.number = job.report.frame,
          .time = std::chrono::nanoseconds(job.report.capture_ns),
          .messages = std::move(messages),
          .attachments = attachments_for(job)};
}

/// Those of the settings, but with the layout that the frame's poses were made with.
Attachments RecordingOutput::attachments_for(const Job& job) {
  // A camera without poses goes by no layout, and must not have the others' written anew.
  const auto layout = job.pose_inputs ? job.pose_inputs->layout : attached_from_.second;
  const std::pair from(job.plan->attachments, layout);
  if (std::exchange(attached_from_, from) == from) return attached_;
  std::vector<Attachment> attachments = *job.plan->attachments;
  if (layout) {
    std::erase_if(attachments, [](const Attachment& one) { return one.name == kLayoutAttachment; });
    attachments.push_back({kLayoutAttachment, "application/json", to_json(*layout)});
  }
  return attached_ = std::make_shared<const std::vector<Attachment>>(std::move(attachments));
}

OutputKind recording_output() {
  return {.rows = kRecord.rows, .open = open_recorder, .complete = complete_record_settings};
}

}  // namespace tagd
