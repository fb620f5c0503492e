#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <thread>

#include "base/clock.h"
#include "base/guarded.h"
#include "base/system/machine.h"
#include "pipeline/status/status.h"

namespace tagd {

/// Keeps the temperatures and the free disk space fresh. A disk may never answer, so each reading
/// is taken on a thread that nobody waits for.
class MachineWatch {
 public:
  static constexpr std::chrono::seconds kInterval{2};

  /// Starts a reading, if one is due and the last has ended. The folder need not exist yet.
  void poll(const std::filesystem::path& folder) {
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

  /// For any thread.
  [[nodiscard]] MachineStatus status() const { return shared_->status.copy(); }

 private:
  struct Shared {
    Guarded<MachineStatus> status;
    std::atomic<bool> is_reading = false;
  };

  const std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::chrono::nanoseconds next_time_ = {};
};

}  // namespace tagd
