#pragma once

#include "pipeline/ros2/topics.h"
#include "tagd/calibration.h"

namespace tagd {

/// Keeps the latest CameraInfo of a topic of images. No frame waits for one.
class LensTopic {
 public:
  LensTopic(std::shared_ptr<RosNode> node, std::string topic, std::string image_topic);

  /// Takes in what has come. Throws Error.
  void poll();

  /// Throws InputError, which says why there is none for frames of this size.
  [[nodiscard]] const Calibration& calibration_for(int width, int height) const;

 private:
  RosSubscription subscription_;
  std::string image_topic_;
  std::string json_;  ///< What the calibration was read from.
  std::optional<Calibration> calibration_;
  std::string problem_ = "none has come";
};

}  // namespace tagd
