#include "service/daemon/gpu_watch.h"

#include <array>

#include "base/bytes.h"
#include "base/clock.h"
#include "base/system/child_process.h"
#include "kernels/cuda_search.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;

constexpr auto kProbePatience = 10s;
constexpr auto kStopCheckInterval = 50ms;
constexpr std::string_view kUsable = "usable";

/// A GPU that stays unusable must not cost a process every second.
constexpr std::chrono::nanoseconds kFirstPause = 500ms;
constexpr std::chrono::nanoseconds kLongestPause = 30s;

}  // namespace

std::string probe_gpu_elsewhere(const std::stop_token& stop) try {
  ChildProcess child("/proc/self/exe", {kGpuProbeArgument});
  std::array<std::uint8_t, 512> answer = {};
  std::span<std::uint8_t> rest = answer;
  const std::chrono::nanoseconds deadline = monotonic_now() + kProbePatience;
  while (!rest.empty() && child.read(rest, monotonic_now() + kStopCheckInterval)) {
    if (stop.stop_requested() || monotonic_now() > deadline)
      return "the GPU's driver does not answer";
  }
  const std::string text(answer.data(), rest.data());
  if (text.empty()) return "trying the GPU ended with " + child.end();
  return text == kUsable ? "" : text;
} catch (const Error& error) {
  return error.what();
}

void answer_gpu_probe() try {
  probe_gpu();
  write_to_parent(as_bytes(kUsable));
} catch (const GpuError& error) {
  write_to_parent(as_bytes(error.what()));
}

GpuWatch::GpuWatch(GpuProbe probe) : problem_(probe({})) {
  if (problem().empty()) return;
  thread_ = std::jthread([this, probe = std::move(probe)](const std::stop_token& stop) {
    for (auto pause = kFirstPause; !problem().empty();
         pause = std::min(pause * 5 / 4, kLongestPause)) {
      sleep_until(monotonic_now() + pause, stop);
      if (stop.stop_requested()) return;
      problem_.replace(probe(stop));
    }
  });
}

}  // namespace tagd
