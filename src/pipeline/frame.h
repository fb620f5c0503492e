#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "formats/camera_image.h"
#include "formats/odometry_sample.h"
#include "formats/pixels.h"
#include "formats/recording/pose_inputs.h"
#include "formats/result/json_report.h"
#include "tagd/lens.h"

namespace tagd {

/// One frame is bad, and its source goes on after it.
class BadFrame : public InputError {
 public:
  using InputError::InputError;
};

/// A frame's picture, wherever it is: in a JPEG's bytes, on the host, or on the GPU. Any thread may
/// use it.
class FrameBuffer {
 public:
  explicit FrameBuffer(Pixels on_host) : host_(std::move(on_host)) {}

  /// Copies the image, and leaves a JPEG compressed. Throws InputError.
  FrameBuffer(const CameraImage& image, PixelPool& pool);

  /// `owner` keeps the memory and the view's event alive.
  FrameBuffer(const FrameView& on_device, std::shared_ptr<const void> owner)
      : device_(on_device), device_owner_(std::move(owner)) {}

  /// Empty unless the frame came as one.
  [[nodiscard]] std::span<const std::uint8_t> jpeg() const { return jpeg_; }

  /// Whether it is a JPEG that Detector::detect_jpeg takes, as far as its header tells.
  [[nodiscard]] bool is_baseline_jpeg() const { return baseline_size_.has_value(); }

  /// It decodes only a JPEG that is not baseline, and may throw as on_host does.
  [[nodiscard]] FrameSize size(PixelPool& pool) const;

  [[nodiscard]] const std::optional<FrameView>& on_device() const { return device_; }

  /// The first to ask has them decoded, or copied from the GPU, into its pool. Throws InputError
  /// for a corrupt JPEG, and GpuError.
  const Pixels& on_host(PixelPool& pool) const;

  /// How long on_host took to decode the JPEG, or 0.
  [[nodiscard]] std::chrono::nanoseconds decode_time() const;

 private:
  const std::vector<std::uint8_t> jpeg_;
  const std::pair<std::int64_t, std::int64_t> jpeg_size_;  ///< What it must have, if that is known.
  const std::optional<FrameSize> baseline_size_;
  const std::optional<FrameView> device_;
  const std::shared_ptr<const void> device_owner_;

  mutable std::mutex mutex_;  ///< Guards the next two, which never change once they are set.
  mutable std::optional<Pixels> host_;
  mutable std::chrono::nanoseconds decode_time_ = {};
};

/// The camera's own, or else a grey one. Throws as on_host does.
std::string jpeg_of(const FrameBuffer& picture);

/// Stands in for a picture that another machine has searched. Any thread may call it.
std::shared_ptr<const FrameBuffer> blank_picture(int width, int height);

/// What ROS knows a frame by.
struct RosIdentity {
  std::chrono::nanoseconds stamp;
  std::string frame_id;
};

/// A picture, and the facts about it.
struct Frame {
  std::shared_ptr<const FrameBuffer> buffer;
  std::chrono::nanoseconds time = {};  ///< On its origin's clock, which in a video starts at 0.
  std::string origin = {};             ///< The file or the camera that it came from.
  std::int64_t index = 0;              ///< Within its origin, from 0.

  // From a recording, whose number and time it keeps.
  std::string topic = {};
  std::optional<PoseInputs> recorded_inputs = {};
  std::optional<Lens> lens = {};  ///< Only if its camera takes the lens from its frames.
  std::chrono::nanoseconds recorded_offset = {};  ///< The time_offset_ms that is in its time.
  std::vector<OdometrySample> odometry = {};  ///< What was recorded since its camera's last frame.

  // In a replay. A run is a stretch of frames on one clock.
  std::int64_t run = 0;
  bool starts_run = false;  ///< No earlier frame, of any camera, has a bearing on it.

  /// Where it was read, for a message. Only decoding shows whether a JPEG is whole.
  std::string file = {};
  std::int64_t index_in_file = 0;

  std::optional<RosIdentity> ros = {};  ///< If it came from a topic.

  bool is_stamped = false;  ///< A generated one whose time is on the monotonic clock already.

  /// What another tagd found in it. The buffer is then blank.
  std::shared_ptr<const PeerResult> peer_result = {};

  /// As the buffer's, but it throws a BadFrame that says which frame it was.
  const Pixels& on_host(PixelPool& pool) const;

  /// The problem, with the file, the topic and the number.
  [[nodiscard]] std::string describe(std::string problem) const;
};

}  // namespace tagd
