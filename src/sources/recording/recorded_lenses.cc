#include "sources/recording/recorded_lenses.h"

#include "formats/ros/camera_info.h"

namespace tagd {

void RecordedLenses::add(const std::string& topic, std::string_view message) {
  const bool has_room = messages_.size() < kMaxTopics || messages_.contains(topic);
  if (has_room && message.size() <= kMaxMessageBytes) messages_[topic] = message;
}

bool RecordedLenses::describes(const std::string& image_topic) const {
  return messages_.contains(camera_info_topic(image_topic));
}

std::optional<Calibration> RecordedLenses::of(const std::string& image_topic) {
  const auto found = messages_.find(camera_info_topic(image_topic));
  if (found == messages_.end()) return std::nullopt;
  const auto& [topic, message] = *found;
  try {
    const std::string json = camera_info_as_json(message, image_topic);
    if (parsed_.size() == kMaxTopics) parsed_.clear();
    if (!parsed_.contains(json)) parsed_.emplace(json, parse_calibration(json));
    return parsed_.at(json);
  } catch (const InputError& error) {
    throw InputError(topic + ": " + error.what());
  }
}

}  // namespace tagd
