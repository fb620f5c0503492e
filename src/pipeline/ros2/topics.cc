#include "pipeline/ros2/topics.h"

#include <algorithm>
#include <thread>

#include "base/clock.h"
#include "formats/ros/names.h"
#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::chrono::milliseconds kLookInterval{40};

DdsTopic in_dds(const std::string& topic, std::string_view type, DdsQos qos) {
  qos.user_data = type_hash_note(type);
  return {dds_topic_name(topic), dds_type_name(type), std::move(qos)};
}

}  // namespace

RosPublisher::RosPublisher(std::shared_ptr<RosNode> node, std::string topic, std::string_view type,
                           DdsQos qos)
    : node_(std::move(node)),
      topic_(std::move(topic)),
      is_latched_(qos.is_latched),
      writer_(node_->participant(), in_dds(topic_, type, std::move(qos))) {}

RosSubscription::RosSubscription(std::shared_ptr<RosNode> node, std::string topic,
                                 std::vector<std::string_view> types, Limits limits)
    : node_(std::move(node)), topic_(std::move(topic)), types_(std::move(types)), limits_(limits) {}

std::optional<DdsMessage> RosSubscription::take(std::chrono::nanoseconds patience) {
  std::optional<DdsMessage> message = reader_ ? reader_->take(patience) : std::nullopt;
  if (message && message->size_bytes > limits_.message_bytes) {
    throw InputError("it is larger than " + std::to_string(limits_.message_bytes >> 10) + " KiB");
  }
  if (message) return message;
  if (monotonic_now() >= next_look_) follow_publishers();
  if (!reader_) std::this_thread::sleep_for(patience);
  return std::nullopt;
}

/// For a message: a topic below this one that could be taken instead, such as TOPIC/compressed.
std::string RosSubscription::name_another_topic() const {
  const std::vector<DdsTopic> others = node_->participant().offers([&](const DdsTopic& offer) {
    return offer.name.starts_with(dds_topic_name(topic_ + '/')) &&
           std::ranges::count(types_, offer.type, dds_type_name) > 0;
  });
  if (others.empty()) return {};
  const std::string& name = std::ranges::min_element(others, {}, &DdsTopic::name)->name;
  return ", but there is " + name.substr(dds_topic_name("").size(), 200);
}

/// A reliable reader gets nothing from a best-effort writer, and a best-effort one loses pictures.
/// So the reader asks for as much as all writers offer.
void RosSubscription::follow_publishers() {
  next_look_ = monotonic_now() + kLookInterval;
  const std::vector<DdsTopic> offers = node_->participant().offers(
      [name = dds_topic_name(topic_)](const DdsTopic& offer) { return offer.name == name; });
  std::string_view type;
  DdsQos qos = {.is_latched = true, .depth = limits_.queued_messages};
  for (const DdsTopic& offer : offers) {
    const auto known = std::ranges::find(types_, offer.type, dds_type_name);
    if (known == types_.end() || (!type.empty() && type != *known)) continue;
    type = *known;
    qos.is_reliable &= offer.qos.is_reliable;
    qos.is_latched &= offer.qos.is_latched;
  }
  if (type.empty()) {
    if (reader_ && obstacle_.empty()) ++publishers_lost_;
    obstacle_ = offers.empty() ? "nothing publishes " + topic_ + name_another_topic()
                               : topic_ + " has the type " + offers.front().type.substr(0, 100) +
                                     ", which tagd does not take there";
    return;
  }
  obstacle_.clear();
  if (reader_ && type == type_ && qos == qos_) return;
  listing_.reset();
  reader_.emplace(node_->participant(), in_dds(topic_, type, qos), limits_.message_bytes);
  listing_ = node_->list(*reader_);
  type_ = type;
  qos_ = qos;
}

}  // namespace tagd
