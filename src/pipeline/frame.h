#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "formats/camera_image.h"
#include "formats/pixels.h"
#include "formats/recording/pose_inputs.h"

namespace tagd {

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

  /// Empty unless a camera sent one.
  [[nodiscard]] std::span<const std::uint8_t> jpeg() const { return jpeg_; }

  [[nodiscard]] const std::optional<FrameView>& on_device() const { return device_; }

  /// The first to ask has them decoded, or copied from the GPU, into its pool. Throws InputError
  /// for a corrupt JPEG, and GpuError.
  const Pixels& on_host(PixelPool& pool) const;

  /// Of the JPEG, or 0.
  [[nodiscard]] std::chrono::nanoseconds decode_time() const;

 private:
  const std::vector<std::uint8_t> jpeg_;
  const std::pair<std::int64_t, std::int64_t> jpeg_size_;  ///< What it must have, if that is known.
  const std::optional<FrameView> device_;
  const std::shared_ptr<const void> device_owner_;

  mutable std::mutex mutex_;  ///< Guards the next two, which never change once they are set.
  mutable std::optional<Pixels> host_;
  mutable std::chrono::nanoseconds decode_time_ = {};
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

  // In a replay. A run is a stretch of frames on one clock.
  std::int64_t run = 0;
  bool starts_run = false;  ///< No earlier frame, of any camera, has a bearing on it.
};

}  // namespace tagd
