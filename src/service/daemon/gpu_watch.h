#pragma once

#include <functional>
#include <string>
#include <thread>

#include "base/guarded.h"

namespace tagd {

/// Says why a GPU that is there cannot be used, or nothing. It may give up on a stop request.
using GpuProbe = std::function<std::string(const std::stop_token&)>;

/// The argument on which the program calls `answer_gpu_probe`.
inline constexpr const char* kGpuProbeArgument = "--probe-gpu";

/// Tries CUDA in another process, since one in which it has failed to start never gets it.
std::string probe_gpu_elsewhere(const std::stop_token& stop);
void answer_gpu_probe();

/// Waits for a GPU whose driver comes late at boot.
class GpuWatch {
 public:
  /// Probes at once, and then on a thread of its own until that succeeds.
  explicit GpuWatch(GpuProbe probe);

  /// Empty once the GPU is usable.
  [[nodiscard]] std::string problem() const { return problem_.copy(); }

 private:
  Guarded<std::string> problem_;
  std::jthread thread_;
};

}  // namespace tagd
