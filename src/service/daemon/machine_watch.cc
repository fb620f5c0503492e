#include "service/daemon/machine_watch.h"

#include <thread>

#include "base/clock.h"
#include "base/system/machine.h"

namespace tagd {

void MachineWatch::poll(const std::filesystem::path& folder) {
  if (monotonic_now() < next_time_ || shared_->is_reading.exchange(true)) return;
  next_time_ = monotonic_now() + kInterval;
  std::thread([shared = shared_, folder] {
    MachineStatus status = {Machine().temperatures_c(), {}};
    std::error_code error;
    const std::uintmax_t free_bytes =
        space(nearest_existing(folder.empty() ? "." : folder), error).available;
    if (!error) status.free_disk_bytes = free_bytes;
    shared->status.replace(status);
    shared->is_reading = false;
  }).detach();
}

}  // namespace tagd
