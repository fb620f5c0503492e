#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace tagd {

/// The system calls on a V4L2 node, and the seam at which tests put a fake.
class VideoDevice {
 public:
  using Mapping = std::shared_ptr<const std::uint8_t>;

  VideoDevice() = default;
  VideoDevice(const VideoDevice&) = delete;
  VideoDevice& operator=(const VideoDevice&) = delete;
  virtual ~VideoDevice() = default;

  /// Returns 0 or the errno. VIDIOC_DQBUF does not wait.
  virtual int ioctl(unsigned long request, void* argument) = 0;

  /// Throws CameraError.
  virtual Mapping map(std::size_t offset, std::size_t size_bytes) = 0;

  /// Until a buffer is ready, the device fails, or the time is up.
  virtual void wait(std::chrono::milliseconds timeout) = 0;

  /// The counter on which Tegra's driver stamps its frames.
  [[nodiscard]] virtual std::chrono::nanoseconds system_counter() const = 0;

  /// Whether uvcvideo has been told to stamp frames by each camera's own clock.
  [[nodiscard]] virtual bool has_hardware_stamps() const = 0;
};

/// Throws CameraError.
std::unique_ptr<VideoDevice> open_video_device(const std::string& path);

/// Unless `error` is 0, throws a CameraError that explains this errno, and what to try. `action`
/// completes "cannot ...".
void check_video_call(int error, const char* action);

}  // namespace tagd
