#pragma once

#include <array>
#include <chrono>
#include <optional>

#include "sources/v4l2/v4l2_buffers.h"
#include "sources/v4l2/v4l2_modes.h"

namespace tagd {

/// Turns a driver's stamps into capture times. Drivers misstate both which clock they use and which
/// moment they mark, so it goes by the driver, and judges each stamp against tagd's own clock.
class DriverClock {
 public:
  /// More than an exposure and a transfer take together.
  static constexpr std::chrono::milliseconds kTolerance{500};

  /// The device must outlive it.
  DriverClock(const VideoDevice& device, const VideoIdentity& identity);

  /// No frame was waiting at this time, so every later one was finished after it. Measuring from
  /// here, and not from the present, keeps a frame that tagd was slow to fetch as old as it is.
  void note_empty_queue(std::chrono::nanoseconds now) { last_empty_ = now; }

  /// On the monotonic clock. It notes in `facts` which clock that came from, and warns there once.
  std::chrono::nanoseconds middle_of_exposure(const BufferCall& buffer,
                                              std::chrono::nanoseconds exposure,
                                              CameraFacts& facts);

 private:
  [[nodiscard]] bool is_plausible(std::chrono::nanoseconds time,
                                  std::chrono::nanoseconds now) const;
  [[nodiscard]] std::chrono::nanoseconds from_system_counter(std::chrono::nanoseconds stamp) const;

  const VideoDevice& device_;
  const bool is_tegra_;
  const bool is_uvc_;
  const bool has_camera_clock_;
  std::optional<std::chrono::nanoseconds> last_empty_;
  std::string warning_;
};

/// Counts the frames that a driver never delivered.
class GapCounter {
 public:
  /// Tegra numbers only the frames that it delivers, so there the stamps must tell.
  explicit GapCounter(bool goes_by_time) : goes_by_time_(goes_by_time) {
    intervals_.fill(std::chrono::nanoseconds::max());
  }

  /// How many came between this one and the last.
  std::int64_t lost_before(const BufferCall& buffer);

 private:
  std::int64_t lost_by_time(const BufferCall& buffer);

  bool goes_by_time_;
  std::optional<std::uint32_t> next_sequence_;

  std::optional<std::chrono::nanoseconds> last_stamp_;
  std::int64_t unstamped_ = 0;  ///< Bad frames since then.
  /// The shortest is the frame time, which a trigger or a long exposure may make other than asked.
  std::array<std::chrono::nanoseconds, 16> intervals_;
  std::size_t interval_count_ = 0;
};

}  // namespace tagd
