#include "sources/v4l2/driver_clock.h"

#include <algorithm>

#include "base/clock.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

/// A longer step means that the driver began to count anew.
constexpr std::int64_t kMaxGapFrames = 1'000'000;

nanoseconds stamp_of(const BufferCall& buffer) {
  return 1s * buffer->timestamp.tv_sec + 1us * buffer->timestamp.tv_usec;
}

}  // namespace

DriverClock::DriverClock(const VideoDevice& device, const VideoIdentity& identity)
    : device_(device),
      is_tegra_(identity.is_tegra()),
      is_uvc_(identity.driver == "uvcvideo"),
      has_camera_clock_(is_uvc_ && device.has_hardware_stamps()) {}

nanoseconds DriverClock::middle_of_exposure(const BufferCall& buffer, nanoseconds exposure,
                                            CameraFacts& facts) {
  const nanoseconds stamp = stamp_of(buffer);
  const nanoseconds converted = is_tegra_ ? from_system_counter(stamp) : stamp;
  const nanoseconds now = monotonic_now();
  if (is_tegra_ && is_plausible(converted, now)) {
    facts.clock = "csi";
    return std::min(now, converted - exposure / 2);  // The readout starts as the exposure ends.
  }
  const bool is_monotonic =
      (buffer->flags & V4L2_BUF_FLAG_TIMESTAMP_MASK) == V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC;
  if (is_monotonic && is_plausible(stamp, now)) {
    facts.clock = has_camera_clock_ ? "camera" : "driver";
    // By itself, uvcvideo claims the start of the exposure, but stamps the first packet.
    const bool is_start =
        (buffer->flags & V4L2_BUF_FLAG_TSTAMP_SRC_MASK) == V4L2_BUF_FLAG_TSTAMP_SRC_SOE &&
        (!is_uvc_ || has_camera_clock_);
    return std::min(now, is_start ? stamp + exposure / 2 : stamp - exposure / 2);
  }
  facts.clock = "arrival";
  if (warning_.empty()) {
    warning_ = "its driver's clock is " +
               (is_monotonic ? std::to_string((stamp - now) / 1ms) + " ms off" : "not monotonic") +
               ", so frames are stamped as they arrive; time_offset_ms can correct that";
  }
  if (std::ranges::count(facts.warnings, warning_) == 0) facts.warnings.push_back(warning_);
  return now - exposure / 2;
}

bool DriverClock::is_plausible(nanoseconds time, nanoseconds now) const {
  return time > last_empty_.value_or(now) - kTolerance && time < now + kTolerance;
}

/// For each frame anew, since the monotonic clock drifts against the counter.
nanoseconds DriverClock::from_system_counter(nanoseconds stamp) const {
  constexpr int kTries = 3;  // The thread may be held up between the two clocks.
  std::pair<nanoseconds, nanoseconds> best = {nanoseconds::max(), {}};
  for (int i = 0; i < kTries; ++i) {
    const nanoseconds before = monotonic_now();
    const nanoseconds age = device_.system_counter() - stamp;
    const nanoseconds doubt = monotonic_now() - before;
    best = std::min(best, {doubt, before + doubt / 2 - age});
  }
  return best.second;
}

std::int64_t GapCounter::lost_before(const BufferCall& buffer) {
  const std::uint32_t by_number = buffer->sequence - next_sequence_.value_or(buffer->sequence);
  next_sequence_ = buffer->sequence + 1;
  const std::int64_t lost = goes_by_time_ ? lost_by_time(buffer) : by_number;
  return lost > 0 && lost < kMaxGapFrames ? lost : 0;
}

std::int64_t GapCounter::lost_by_time(const BufferCall& buffer) {
  if ((buffer->flags & V4L2_BUF_FLAG_ERROR) != 0) {
    ++unstamped_;
    return 0;
  }
  const nanoseconds stamp = stamp_of(buffer);
  const nanoseconds interval = stamp - std::exchange(last_stamp_, stamp).value_or(stamp);
  const std::int64_t counted = 1 + std::exchange(unstamped_, 0);
  if (interval <= 0ns) return 0;
  intervals_[interval_count_++ % intervals_.size()] = interval;
  const nanoseconds frame_time = std::ranges::min(intervals_);
  return (interval + frame_time / 2) / frame_time - counted;
}

}  // namespace tagd
