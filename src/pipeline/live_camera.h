#pragma once

#include "base/log.h"
#include "pipeline/source.h"
#include "pipeline/status/camera_monitor.h"

namespace tagd {

/// How long a live camera may be silent.
std::chrono::milliseconds hung_after(const CameraSettings& camera);

/// Takes frames from a live source, counts them, and notices when it hangs or freezes.
class LiveCamera {
 public:
  /// Throws InputError for a JPEG that it finds damaged. It need not look at every one.
  using JpegCheck = std::function<void(const Frame&)>;

  /// The pool and the monitor must outlive it.
  LiveCamera(const std::string& name, PixelPool& pool, CameraMonitor& monitor, JpegCheck check_jpeg)
      : pool_(pool),
        monitor_(monitor),
        check_jpeg_(std::move(check_jpeg)),
        log_(name),
        corruption_log_(name) {}

  /// Opens the camera if it is closed, gives it these settings if they are new, and waits a moment
  /// for a frame that is fit to search. Throws CameraError.
  std::optional<Frame> grab(const std::shared_ptr<const CameraSettings>& camera);

  /// After a CameraError: reports the camera as down, and closes it.
  void give_up(const CameraError& error);

 private:
  void follow(const std::shared_ptr<const CameraSettings>& camera);
  std::optional<Frame> next_counted();
  bool is_frozen(const Frame& frame);
  [[nodiscard]] std::chrono::nanoseconds patience() const;
  void check_lens_suits(const Frame& frame);
  void check_is_not_hung(std::chrono::nanoseconds asked) const;
  void report_streaming();

  PixelPool& pool_;
  CameraMonitor& monitor_;
  JpegCheck check_jpeg_;
  LimitedLog log_;
  LimitedLog corruption_log_;
  CameraFacts reported_facts_;

  // These outlast a reopening: only a change from what the device last got can hand a control
  // back, and a camera that is still frozen must stay down.
  std::shared_ptr<const CameraSettings> camera_;
  std::shared_ptr<const FrameBuffer> last_picture_;
  std::optional<bool> is_blank_;  ///< Known once that picture has come twice.
  int failures_ = 0;              ///< Since the last frame that was fit to search.

  std::unique_ptr<Source> source_;
  std::chrono::nanoseconds opened_ = {};
  std::optional<std::chrono::nanoseconds> last_frame_;
  std::optional<std::chrono::nanoseconds> last_interval_;
  std::optional<std::chrono::nanoseconds> first_repeat_;
  bool saw_corrupt_ = false;
};

}  // namespace tagd
