#include "sources/v4l2/video_device.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/system/machine.h"
#include "pipeline/source.h"

namespace tagd {
namespace {

class SystemDevice : public VideoDevice {
 public:
  explicit SystemDevice(const std::string& path)
      : descriptor_(open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY)) {
    if (descriptor_ >= 0) return;
    if (errno == ENOENT) {
      throw CameraError(path + " does not exist: plug the camera in; 'tagd check' lists cameras");
    }
    check_video_call(errno, "open the camera");
  }

  ~SystemDevice() override { close(descriptor_); }

  int ioctl(unsigned long request, void* argument) override {
    while (::ioctl(descriptor_, request, argument) != 0) {
      if (errno != EINTR) return errno;
    }
    return 0;
  }

  Mapping map(std::size_t offset, std::size_t size_bytes) override {
    void* start =
        mmap(nullptr, size_bytes, PROT_READ, MAP_SHARED, descriptor_, static_cast<off_t>(offset));
    if (start == MAP_FAILED) check_video_call(errno, "map the camera's buffers");
    return {static_cast<const std::uint8_t*>(start),
            [start, size_bytes](const std::uint8_t*) { munmap(start, size_bytes); }};
  }

  void wait(std::chrono::milliseconds timeout) override {
    pollfd request = {.fd = descriptor_, .events = POLLIN, .revents = 0};
    poll(&request, 1, static_cast<int>(timeout.count()));
  }

  [[nodiscard]] std::chrono::nanoseconds system_counter() const override {
#ifdef __aarch64__
    std::uint64_t ticks = 0;
    std::uint64_t rate_hz = 0;
    asm volatile("isb; mrs %0, cntvct_el0; mrs %1, cntfrq_el0" : "=r"(ticks), "=r"(rate_hz));
    return std::chrono::seconds(ticks / rate_hz) +
           std::chrono::nanoseconds(ticks % rate_hz * std::nano::den / rate_hz);
#else
    return {};
#endif
  }

  [[nodiscard]] bool has_hardware_stamps() const override {
    return Machine().has_uvc_hardware_stamps().value_or(false);
  }

 private:
  int descriptor_;
};

std::string explain(int error) {
  switch (error) {
    case ENODEV:
    case ENXIO:
      return "it was unplugged or lost power; check its cable";
    case ENOSPC:
      return "its USB bus is out of bandwidth; try format mjpeg, a smaller size, a lower fps, or a "
             "USB 3 camera. On an Orin Nano all USB 2 cameras share one bus, whichever the port";
    case EBUSY:
      return "another program uses it, perhaps another tagd; 'fuser -v /dev/video*' names it";
    case EACCES:
    case EPERM:
      return "permission denied; add this user to the group video, and log in again";
    case ENOTTY:
      return "it is not a V4L2 camera";
    default:
      return std::generic_category().message(error);
  }
}

}  // namespace

std::unique_ptr<VideoDevice> open_video_device(const std::string& path) {
  return std::make_unique<SystemDevice>(path);
}

void check_video_call(int error, const char* action) {
  if (error != 0) throw CameraError(std::string("cannot ") + action + ": " + explain(error));
}

}  // namespace tagd
