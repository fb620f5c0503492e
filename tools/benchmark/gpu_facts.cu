#include "tools/benchmark/gpu_facts.h"

#include <algorithm>
#include <chrono>

#include "kernels/support/cuda_resources.cuh"

namespace tagd::benchmark {
namespace {

constexpr std::size_t kBytes = std::size_t{256} << 20;

double best_rate(const void* from) {
  const gpu::DeviceMemory to = gpu::make_device_memory(kBytes);
  double best = 0;
  for (int run = 0; run < 5; ++run) {
    const auto start = std::chrono::steady_clock::now();
    gpu::check(cudaMemcpy(to.get(), from, kBytes, cudaMemcpyDefault), "copying");
    gpu::check(cudaDeviceSynchronize(), "copying");
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, kBytes / taken.count());
  }
  return best;
}

}  // namespace

double upload_bytes_per_s() { return best_rate(gpu::make_pinned_memory(kBytes).get()); }

double copy_bytes_per_s() { return 2 * best_rate(gpu::make_device_memory(kBytes).get()); }

std::size_t free_gpu_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  gpu::check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

}  // namespace tagd::benchmark
