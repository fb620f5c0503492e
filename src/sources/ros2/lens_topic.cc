#include "sources/ros2/lens_topic.h"

#include "formats/ros/camera_info.h"

namespace tagd {

LensTopic::LensTopic(std::shared_ptr<RosNode> node, std::string topic, std::string image_topic)
    : subscription_(std::move(node), std::move(topic), {kCameraInfoType}, {64 << 10, 1}),
      image_topic_(std::move(image_topic)) {}

void LensTopic::poll() try {
  const std::optional<DdsMessage> message = subscription_.take({});
  if (!message) return;
  const std::string json = camera_info_as_json(message->cdr, image_topic_);
  if (std::exchange(json_, json) == json) return;
  calibration_.reset();
  calibration_ = parse_calibration(json);
} catch (const InputError& error) {
  problem_ = error.what();
}

const Calibration& LensTopic::calibration_for(int width, int height) const try {
  if (!calibration_) throw InputError(problem_);
  lens_for_frame(calibration_->lens, width, height);
  return *calibration_;
} catch (const InputError& error) {
  throw InputError("there are no poses without a good CameraInfo on " + subscription_.topic() +
                   ": " + error.what());
}

}  // namespace tagd
