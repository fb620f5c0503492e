#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "detect/backend/nap.h"
#include "kernels/support/cuda_resources.cuh"
#include "tagd/detector.h"

namespace tagd::gpu {

/// Waits for a frame whose last kernel sets a flag in pinned memory. The host sees that sooner than
/// it sees an event.
class Waiter {
 public:
  explicit Waiter(GpuWait manner) : manner_(manner) {}

  /// Once all of the frame's work is on the stream.
  void mark(cudaStream_t stream) {
    start_ = Clock::now();
    check(cudaEventRecord(done_.get(), stream), "marking the frame's end");
  }

  void wait(int& is_done) {
    const std::atomic_ref flag(is_done);
    if (manner_ == GpuWait::kSleep) return sleep();
    if (manner_ == GpuWait::kSpin) {
      while (!spin(flag) && !has_ended()) continue;
      return;
    }
    if (flag != 0) return;  // The caller came late, which says nothing of the nap.
    std::this_thread::sleep_until(start_ + nap_.length());
    if (flag != 0) return nap_.note_oversleep();
    const Clock::time_point awake = Clock::now();
    if (!spin(flag)) sleep();
    nap_.note_wait(Clock::now() - awake);
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// Says whether the flag was set in time.
  static bool spin(const std::atomic_ref<int>& flag) {
    for (const auto end = Clock::now() + Nap::kMaxSpin; Clock::now() < end;) {
      if (flag != 0) return true;
    }
    return false;
  }

  void sleep() const { check(cudaEventSynchronize(done_.get()), "searching the frame"); }

  /// A kernel that fails never sets the flag.
  [[nodiscard]] bool has_ended() const {
    const cudaError_t status = cudaEventQuery(done_.get());
    if (status != cudaErrorNotReady) check(status, "searching the frame");
    return status == cudaSuccess;
  }

  GpuWait manner_;
  Event done_ = make_event(cudaEventDisableTiming | cudaEventBlockingSync);
  Clock::time_point start_;
  Nap nap_;
};

}  // namespace tagd::gpu
