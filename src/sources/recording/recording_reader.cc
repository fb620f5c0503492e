#include "sources/recording/recording_reader.h"

#include <set>

#include "formats/mcap/decompress.h"
#include "formats/recording/recording_names.h"
#include "formats/result/json_report.h"
#include "formats/ros/camera_info.h"
#include "formats/ros/odometry_message.h"
#include "formats/ros/ros_messages.h"

namespace tagd {

std::optional<FrameReport> RecordedFrame::result() const {
  return result_json.empty() ? std::nullopt : std::optional(parse_report(result_json));
}

std::optional<RecordedFrame> RecordingReader::next() {
  RecordedFrame frame;
  while (const std::optional<McapMessage> message = bag_->next()) {
    const McapChannel& channel = *message->channel;
    if (channel.encoding == "cdr" && is_image_type(channel.type) &&
        !topics_[&channel].is_unreadable) {
      add_image(*message, topics_[&channel], frame);
      return frame;
    }
    if (is_ros_type(channel.type, kCameraInfoType))
      lenses_.add(channel.topic, unpacked(message->data));
    if (is_ros_type(channel.type, kOdometryType)) add_odometry(*message);
    if (channel.topic.ends_with(kPoseInputsTopic)) {
      frame.inputs = parse_pose_inputs(parse_text(message->data), [this] { return layout(); });
    } else if (channel.topic.ends_with(kPeerResultTopic)) {
      frame.peer_result_json = parse_text(message->data);
    } else {
      frame = {};
      if (channel.topic.ends_with(kResultTopic)) frame.result_json = parse_text(message->data);
    }
  }
  return std::nullopt;
}

std::optional<RecordedFrame> RecordingReader::next_past_losses() {
  while (true) {
    try {
      return next();
    } catch (const LostStretch&) {
      continue;
    }
  }
}

void RecordingReader::look_ahead_for_lenses() {
  constexpr int kMaxFrames = 128;
  std::set<std::string> lacking;
  try {
    std::optional<RecordedFrame> frame;
    for (int count = 0; count < kMaxFrames && (frame = next_past_losses()); ++count) {
      if (!frame->is_depth) lacking.insert(frame->topic);
      std::erase_if(lacking, [&](const std::string& topic) { return lenses_.describes(topic); });
      // By its third frame, a camera that started with the others has shown up.
      if (lacking.empty() && count >= 3 * std::ssize(topics_)) break;
    }
  } catch (const InputError&) {
    // Playing it will tell what is wrong.
  }
  topics_.clear();
  odometry_.clear();
  bag_->rewind();
}

/// ROS can compress each message, and says so only beside the file. No CDR starts as zstd does.
std::string_view RecordingReader::unpacked(std::string_view message) {
  if (!message.starts_with("\x28\xb5\x2f\xfd")) return message;
  return unpacked_ = decompress("zstd", message, kMaxMcapRecordBytes);
}

void RecordingReader::add_image(const McapMessage& message, Topic& topic, RecordedFrame& frame) {
  const McapChannel& channel = *message.channel;
  frame.topic = channel.topic.empty() ? "/" : channel.topic;
  if (const auto original = channel.metadata.find(kOriginalTopicKey);
      original != channel.metadata.end()) {
    frame.original_topic = original->second;
  }
  frame.index = is_tagds_own() ? message.sequence : topic.frames;
  if (const McapMap* attachments = bag_->attachments()) {
    frame.offset = offsets_.of(frame.original_topic.empty() ? frame.topic : frame.original_topic,
                               *attachments);
  }
  try {
    const std::string_view cdr = unpacked(message.data);
    frame.is_depth = is_depth_image(channel.type, channel.topic, cdr);
    const auto [image, stamp, frame_id] = parse_image(channel.type, cdr, channel.metadata);
    // The limit, in the year 2116, keeps differences from overflowing.
    const std::chrono::nanoseconds logged(std::min(message.time_ns, std::uint64_t{1} << 62));
    frame.image = image;
    frame.time = stamp.count() != 0 ? stamp : logged;
  } catch (const InputError& error) {
    frame.problem = error.what();
    // A topic in an unknown encoding would otherwise give the same problem for each.
    topic.is_unreadable = topic.frames == 0;
  }
  ++topic.frames;
}

void RecordingReader::add_odometry(const McapMessage& message) try {
  if (odometry_topic_.empty()) odometry_topic_ = message.channel->topic;
  if (message.channel->topic == odometry_topic_ && odometry_.size() < kMaxOdometry)
    odometry_.push_back(parse_odometry_message(unpacked(message.data)));
} catch (const InputError&) {
  // Only a survey needs it, and that bridges a gap.
}

/// Throws InputError if it has been lost.
std::shared_ptr<const Layout> RecordingReader::layout() {
  const McapMap* attachments = bag_->attachments();
  if (attachments == nullptr || !attachments->contains(kLayoutAttachment))
    throw InputError("the layout is missing");
  const std::string& json = attachments->at(kLayoutAttachment);
  if (!layout_ || json != layout_json_) {
    layout_ = std::make_shared<const Layout>(parse_layout(json));
    layout_json_ = json;
  }
  return layout_;
}

/// Throws InputError for a format from the future.
bool RecordingReader::is_tagds_own() const {
  const McapMap* mark = bag_->metadata(kRecordingMetadata);
  if (mark != nullptr) check_recording_version(*mark);
  return mark != nullptr;
}

}  // namespace tagd
