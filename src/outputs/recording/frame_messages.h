#pragma once

#include "formats/result/frame_report.h"
#include "formats/ros/ros_messages.h"
#include "pipeline/frame.h"
#include "pipeline/robot/robot_state.h"
#include "pipeline/settings.h"

namespace tagd {

/// Turns what is known of a frame into the messages of a recording.
class FrameMessages {
 public:
  explicit FrameMessages(const std::vector<CameraSettings>& cameras);

  /// Whether ROS would refuse any camera's name in a topic, or any camera is another tagd's.
  [[nodiscard]] bool needs_version_2() const { return needs_version_2_; }

  /// The image goes last, so that no cut leaves one without its result.
  [[nodiscard]] std::vector<RosMessage> of(std::optional<RosMessage> image,
                                           const FrameReport& report, const RobotState& robot,
                                           const std::optional<PoseInputs>& inputs,
                                           const PeerResult* peer_result) const;

 private:
  struct Camera {
    std::string name_in_topics;
    std::optional<Pose> mount = {};
  };

  std::map<std::string, Camera> cameras_;
  bool needs_version_2_ = false;
};

}  // namespace tagd
