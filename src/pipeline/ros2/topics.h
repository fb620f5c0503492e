#pragma once

#include <vector>

#include "pipeline/ros2/node.h"

// A node's endpoints, by the names that ROS has for topics and types.

namespace tagd {

/// Any thread may use it.
class RosPublisher {
 public:
  /// Throws Error.
  RosPublisher(std::shared_ptr<RosNode> node, std::string topic, std::string_view type, DdsQos qos);

  /// Calls `make` for the message, unless nobody would get it. Throws Error.
  void publish(const auto& make) const {
    if (is_latched_ || writer_.readers() > 0) writer_.write(make());
  }

  [[nodiscard]] const std::string& topic() const { return topic_; }
  [[nodiscard]] const DdsWriter& writer() const { return writer_; }

 private:
  const std::shared_ptr<RosNode> node_;
  const std::string topic_;
  const bool is_latched_;
  const DdsWriter writer_;
  const std::shared_ptr<void> listing_ = node_->list(writer_);
};

/// Takes a topic as it is published: in any of some types, reliably or not, latched or not. It is
/// for one thread.
class RosSubscription {
 public:
  struct Limits {
    std::size_t message_bytes;
    int queued_messages;
  };

  RosSubscription(std::shared_ptr<RosNode> node, std::string topic,
                  std::vector<std::string_view> types, Limits limits);

  /// The oldest that is queued, or that comes in this time. Throws InputError for one that is too
  /// large, and Error.
  std::optional<DdsMessage> take(std::chrono::nanoseconds patience);

  /// As DdsReader's.
  std::int64_t take_losses() { return reader_ ? reader_->take_losses() : 0; }

  [[nodiscard]] bool has_publisher() const { return obstacle_.empty(); }

  /// For when no message comes.
  [[nodiscard]] std::string why_silent() const {
    return has_publisher() ? topic_ + " has a publisher, but no message comes" : obstacle_;
  }

  /// How often the last publisher has gone.
  [[nodiscard]] std::int64_t publishers_lost() const { return publishers_lost_; }

  [[nodiscard]] const std::string& topic() const { return topic_; }
  [[nodiscard]] std::string_view type() const { return type_; }  ///< Of the last message.

 private:
  void follow_publishers();
  [[nodiscard]] std::string name_another_topic() const;

  const std::shared_ptr<RosNode> node_;
  const std::string topic_;
  const std::vector<std::string_view> types_;
  const Limits limits_;
  std::chrono::nanoseconds next_look_ = {};
  std::string obstacle_;
  std::int64_t publishers_lost_ = 0;
  std::string_view type_;
  DdsQos qos_;
  std::optional<DdsReader> reader_;
  std::shared_ptr<void> listing_;
};

}  // namespace tagd
