#pragma once

#include <list>

#include "pipeline/frame.h"
#include "pipeline/ros2/ros2_table.h"
#include "pipeline/ros2/topics.h"
#include "pipeline/settings.h"

namespace tagd {

/// What the settings ask to be published.
struct TopicPlan {
  struct Camera {
    bool is_from_ros;
    bool is_from_peer;  ///< Topics of its own would echo the peer's.
    std::optional<Pose> mount;
    std::optional<PoseSigma> mount_sigma;

    bool operator==(const Camera&) const = default;
  };

  explicit TopicPlan(const Settings& settings);
  bool operator==(const TopicPlan&) const = default;

  /// Before any renaming.
  [[nodiscard]] std::vector<std::string> usual_topics() const;

  std::map<std::string, Camera> cameras;
  Renames topics;
  Renames frames;
  bool is_reliable;
  bool has_robot_transform;
};

/// What every message of a frame needs to know of it.
struct FrameMark {
  std::string camera;
  RosIdentity ros;  ///< Without a frame, unless it came with one.
  bool is_from_peer;
};

/// The publishers of all that tagd sends. Any thread may call any member, and each throws Error.
class ResultTopics {
 public:
  ResultTopics(std::shared_ptr<RosNode> node, TopicPlan plan);

  /// Of another tagd's frame, it publishes only the robot's pose.
  void publish(const FrameMark& mark, const FrameReport& report) const;

  [[nodiscard]] bool is_picture_wanted(const std::string& camera) const;
  void publish(const FrameMark& mark, const FrameBuffer& picture) const;

  [[nodiscard]] const RosPublisher& diagnostics() const { return *diagnostics_; }
  [[nodiscard]] const std::list<RosPublisher>& publishers() const { return publishers_; }

 private:
  struct CameraTopics {
    const RosPublisher* detections;
    const RosPublisher* result;
    const RosPublisher* camera_info = nullptr;
    const RosPublisher* picture = nullptr;
  };

  const RosPublisher* add(const std::string& topic, std::string_view type, const DdsQos& qos);
  void publish_mounts(const RosPublisher& publisher) const;
  void publish_transforms(const RosIdentity& image, const FrameReport& report) const;
  void publish_robot_pose(std::chrono::nanoseconds stamp, const FrameReport& report) const;
  [[nodiscard]] RosIdentity identity_of(const FrameMark& mark) const;
  [[nodiscard]] std::string frame_named(const std::string& usual) const;

  const std::shared_ptr<RosNode> node_;
  const TopicPlan plan_;
  std::list<RosPublisher> publishers_;
  std::map<std::string, CameraTopics> cameras_;
  const RosPublisher* transforms_;
  const RosPublisher* robot_pose_;
  const RosPublisher* diagnostics_;
};

}  // namespace tagd
