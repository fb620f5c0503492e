#include <map>
#include <set>
#include <utility>

#include "formats/image/decode.h"
#include "formats/mcap/mcap_reader.h"
#include "formats/video/video_reader.h"
#include "outputs/recording/recorder.h"

namespace tagd {
namespace {

constexpr std::size_t kMaxTopicsNamed = 16;

bool is_wanted(const std::string& topic, const std::string& wanted) {
  return wanted.empty() || topic == wanted || topic == '/' + wanted + "/image" ||
         topic == '/' + wanted + "/image/compressed";
}

class RecordingSource : public FrameSource {
 public:
  RecordingSource(InputFile file, std::string topic, FramePool& pool)
      : file_(std::move(file)),
        reader_(file_.stream(), file_.size_bytes()),
        wanted_(std::move(topic)),
        pool_(pool) {}

  std::optional<Frame> next() override {
    std::string previous_inputs;
    while (const std::optional<McapMessage> message = reader_.next()) {
      const McapChannel& channel = *message->channel;
      const bool has_inputs = channel.topic.ends_with(kPoseInputsTopic);
      std::string inputs = std::exchange(previous_inputs, has_inputs ? parse_text(*message) : "");
      if (!carries_images(channel) || unreadable_.contains(&channel)) continue;
      if (is_wanted(channel.topic, wanted_)) return frame_of(*message, std::move(inputs));
      if (other_topics_.size() < kMaxTopicsNamed) other_topics_.insert(channel.topic);
    }
    if (counts_.empty()) throw InputError(describe_lack());
    return std::nullopt;
  }

  [[nodiscard]] double progress() const override {
    return static_cast<double>(file_.position()) / static_cast<double>(file_.size_bytes());
  }

 private:
  Frame frame_of(const McapMessage& message, std::string pose_inputs) {
    const std::int64_t count = counts_[message.channel]++;
    const std::int64_t index = is_tagds_own() ? message.sequence : count;
    std::optional<StampedImage> stamped;
    try {
      stamped = parse_image(message);
      Frame frame = decode(stamped->image, pool_);
      frame.topic = message.channel->topic.empty() ? "/" : message.channel->topic;
      frame.index = index;
      frame.time = stamped->time;
      frame.pose_inputs = std::move(pose_inputs);
      return frame;
    } catch (const InputError& error) {
      // A topic of depth images would otherwise give the same error for each.
      if (!stamped && count == 0) unreadable_.insert(message.channel);
      throw BadFrame(message.channel->topic + ": " + error.what() + " at frame " +
                     std::to_string(index));
    }
  }

  /// Throws InputError for a format from the future.
  [[nodiscard]] bool is_tagds_own() const {
    const auto mark = reader_.metadata().find(kRecordingMetadata);
    if (mark == reader_.metadata().end()) return false;
    const auto version = mark->second.find(kRecordingVersionKey);
    if (version == mark->second.end() || version->second != kRecordingVersion) {
      throw InputError("the recording is in a newer format than this tagd reads");
    }
    return true;
  }

  [[nodiscard]] std::string describe_lack() const {
    if (other_topics_.empty()) return "it has no whole ROS 2 Image or CompressedImage message";
    std::string text = "it has no images on '" + wanted_ + "', only on";
    for (const std::string& topic : other_topics_) text += ' ' + topic;
    return text;
  }

  InputFile file_;
  McapReader reader_;
  std::string wanted_;
  FramePool& pool_;
  std::map<const McapChannel*, std::int64_t> counts_;
  std::set<const McapChannel*> unreadable_;
  std::set<std::string> other_topics_;
};

}  // namespace

std::unique_ptr<FrameSource> open_recording(InputFile file, const std::string& topic,
                                            FramePool& pool) {
  return std::make_unique<RecordingSource>(std::move(file), topic, pool);
}

}  // namespace tagd
