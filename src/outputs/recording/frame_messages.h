#pragma once

#include "formats/result/frame_report.h"
#include "formats/ros/ros_messages.h"
#include "pipeline/frame.h"
#include "pipeline/settings.h"

namespace tagd {

/// Turns what is known of a frame into the messages of a recording.
class FrameMessages {
 public:
  explicit FrameMessages(const std::vector<CameraSettings>& cameras);

  /// Whether ROS would refuse any camera's name in a topic.
  [[nodiscard]] bool renames_topics() const;

  /// The image goes last, so that no cut leaves one without its result.
  [[nodiscard]] std::vector<RosMessage> of(RosMessage image, const FrameReport& report,
                                           const std::optional<PoseInputs>& inputs) const;

 private:
  struct Camera {
    std::string name_in_topics;
    std::optional<Pose> mount = {};
  };

  std::map<std::string, Camera> cameras_;
};

}  // namespace tagd
