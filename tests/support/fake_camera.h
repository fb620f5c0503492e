#pragma once

#include <linux/videodev2.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "pipeline/source.h"
#include "service/settings/load_settings.h"
#include "service/setup/camera_picker.h"
#include "sources/v4l2/video_device.h"

namespace tagd {

enum class Fault : std::uint8_t {
  kNone,
  kUnplugged,
  kHung,         ///< No frame and no error.
  kFrozen,       ///< The same picture.
  kErrorFlag,    ///< Each buffer is marked as bad.
  kHalfFrames,   ///< Each buffer ends too soon.
  kNoBandwidth,  ///< ENOSPC as the stream starts.
  kStuck,        ///< A wait does not return while this lasts.
};

/// What a driver does with memory that it is lent.
enum class Lending : std::uint8_t { kWorks, kUnknown, kRefusedWhenQueued };

/// A USB camera and its driver, as the system calls show them. It has one mode, four controls that
/// it forgets when it is closed, and no thread: a frame exists once its time has come.
struct FakeCamera {
  /// With MJPEG pictures of `tag_count` tags each.
  explicit FakeCamera(int width_px = 160, int height_px = 120, int tag_count = 1);

  /// It must outlive the device. Throws CameraError.
  std::unique_ptr<VideoDevice> open();

  // Fixed while it is open.
  int width;
  int height;
  std::uint32_t fps = 100;
  std::uint32_t fourcc = V4L2_PIX_FMT_MJPEG;
  std::uint32_t stride_bytes = 0;
  std::string driver = "uvcvideo";
  std::uint32_t clock_flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC | V4L2_BUF_FLAG_TSTAMP_SRC_SOE;
  std::chrono::nanoseconds clock_error = {};
  Lending lending = Lending::kWorks;
  bool has_hardware_stamps = false;
  bool forgets_controls_until_a_frame = false;
  std::map<std::uint32_t, int> failing_queries;  ///< By control: how often a query gives EIO.
  std::vector<std::string> pictures;             ///< Sent in turn.
  std::vector<int> ids;                          ///< The lowest in each picture.

  /// If it is set, it picks each picture by the frame's time, which is then a multiple of the
  /// period.
  std::function<std::size_t(std::chrono::nanoseconds)> choose_picture;

  std::atomic<Fault> fault = Fault::kNone;

  // What it has seen.
  std::atomic<int> opens = 0;
  std::atomic<bool> is_open = false;
  std::atomic<std::int64_t> frames_told = 0;  ///< Dequeued, or given away by a gap before one.
  std::atomic<std::chrono::nanoseconds> last_stamp = {};
  std::atomic<std::size_t> pictures_sent = 0;
  std::atomic<const void*> last_filled = nullptr;
  std::atomic<int> gain = 0;  ///< Of the last frame.
};

/// Fakes that are opened through the real V4L2 code.
class FakeCameras {
 public:
  explicit FakeCameras(std::map<std::string, FakeCamera*> cameras = {});
  FakeCameras(const FakeCameras&) = delete;
  FakeCameras& operator=(const FakeCameras&) = delete;

  /// The settings, with the fakes in place of their devices. They must not outlive this.
  [[nodiscard]] Settings plugged_into(Settings settings) const;

  /// For a set-up page that finds these cameras, and no others. They must not outlive this.
  [[nodiscard]] SetupTools setup_tools() const;

  std::map<std::string, FakeCamera*> by_source;

 private:
  SourceKind kind_;
};

}  // namespace tagd
