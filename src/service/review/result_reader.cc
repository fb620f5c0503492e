#include "service/review/result_reader.h"

#include "formats/recording/recording_names.h"
#include "formats/ros/ros_messages.h"
#include "formats/ros/transforms.h"

namespace tagd {
namespace {

/// In the year 2116. It keeps differences from overflowing.
constexpr std::uint64_t kMaxTimeNs = std::uint64_t{1} << 62;

bool is_of_one_frame(const McapMessage& one, const McapMessage& other) {
  return one.sequence == other.sequence && one.time_ns == other.time_ns;
}

bool is_text_on(const McapMessage& message, std::string_view topic) {
  const McapChannel& channel = *message.channel;
  return channel.topic.size() > topic.size() && channel.topic.ends_with(topic) &&
         channel.type == kTextType;
}

std::string camera_of(const McapChannel& results) {
  const auto original = results.metadata.find(kOriginalTopicKey);
  const std::string& topic = original == results.metadata.end() ? results.topic : original->second;
  return topic.substr(0, topic.rfind('/')).erase(0, 1);
}

}  // namespace

ResultReader::ResultReader(const std::filesystem::path& path) : file_(path), mcap_(file_) {
  ahead_ = next_message();
  const auto mark = mcap_.metadata().find(kRecordingMetadata);
  if (mark != mcap_.metadata().end()) check_recording_version(mark->second);
}

void ResultReader::seek(std::int64_t offset) {
  ahead_.reset();
  has_failed_ = false;
  mcap_.seek(offset);
}

std::optional<RecordedResult> ResultReader::next() {
  RecordedResult result;
  std::optional<McapMessage> before;
  picture_.reset();
  while (const std::optional<McapMessage> message = next_message()) {
    if (before && !is_of_one_frame(*before, *message)) result = {};
    before = message;
    if (message->channel->type == kTransformsType) result.transforms = message->data;
    if (is_text_on(*message, kRobotTopic))
      result.robot = parse_robot_state(parse_text(message->data));
    if (!is_text_on(*message, kResultTopic)) continue;
    result.camera = camera_of(*message->channel);
    result.offset = mcap_.record_offset();
    result.capture_us = static_cast<std::int64_t>(std::min(message->time_ns, kMaxTimeNs) / 1000);
    result.json = parse_text(message->data);
    add_what_follows(*message, result);
    return result;
  }
  return std::nullopt;
}

CameraImage ResultReader::picture() const {
  if (!picture_) throw InputError("the frame has no picture");
  return parse_image(picture_->channel->type, picture_->data, picture_->channel->metadata).image;
}

void ResultReader::add_what_follows(const McapMessage& first, RecordedResult& result) {
  while ((ahead_ = next_message()) && is_of_one_frame(first, *ahead_)) {
    if (is_text_on(*ahead_, kPoseInputsTopic)) {
      result.inputs_json = parse_text(ahead_->data);
    } else if (is_image_type(ahead_->channel->type)) {
      picture_ = std::exchange(ahead_, std::nullopt);
      result.has_picture = true;
      return;
    } else if (!is_text_on(*ahead_, kPeerResultTopic)) {
      return;
    }
    ahead_.reset();
  }
}

std::optional<McapMessage> ResultReader::next_message() {
  if (ahead_) return std::exchange(ahead_, std::nullopt);
  while (!has_failed_) {
    try {
      return mcap_.next();
    } catch (const LostStretch& loss) {
      loss_ = loss.what();
    } catch (const InputError& error) {
      loss_ = error.what() + std::string(", so the rest is lost");
      has_failed_ = true;
    }
  }
  return std::nullopt;
}

}  // namespace tagd
