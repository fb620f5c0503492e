#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <memory>

#include "base/guarded.h"
#include "pipeline/status/status.h"

namespace tagd {

/// Keeps the temperatures and the free disk space fresh. A disk may never answer, so each reading
/// is taken on a thread that nobody waits for.
class MachineWatch {
 public:
  static constexpr std::chrono::seconds kInterval{2};

  /// Starts a reading, if one is due and the last has ended. The folder need not exist yet.
  void poll(const std::filesystem::path& folder);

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
