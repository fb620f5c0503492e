#include "outputs/recording/room_gauge.h"

namespace tagd {

void RoomGauge::count(std::size_t size_bytes, std::chrono::nanoseconds time,
                      const RecordOptions& options) {
  bytes_ += size_bytes;
  if (start_ && time - *start_ < kInterval) return;
  // A longer time had a pause in it, and would show too low a rate.
  if (start_ && time - *start_ < kInterval + std::chrono::seconds(1)) {
    const double minutes = std::chrono::duration<double, std::ratio<60>>(time - *start_).count();
    const std::int64_t room_bytes = room_for_matches(options.folder, options.keep_bytes());
    minutes_left_ = minutes * static_cast<double>(room_bytes) / static_cast<double>(bytes_);
  }
  start_ = time;
  bytes_ = 0;
}

}  // namespace tagd
