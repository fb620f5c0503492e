#include "tools/benchmark/gpu_facts.h"

#include <cuda.h>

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

/// Through the runtime, so that the program also starts where there is no driver.
template <typename Function>
void call_driver(const char* name, auto... arguments) {
  void* function = nullptr;
  gpu::check(cudaGetDriverEntryPointByVersion(name, &function, CUDA_VERSION, cudaEnableDefault),
             name);
  if (function == nullptr || reinterpret_cast<Function*>(function)(arguments...) != CUDA_SUCCESS)
    throw GpuError(std::string(name) + " failed");
}

#define TAGD_CALL_DRIVER(function, ...) call_driver<decltype(function)>(#function, __VA_ARGS__)

}  // namespace

double upload_bytes_per_s() { return best_rate(gpu::make_pinned_memory(kBytes).get()); }

double copy_bytes_per_s() { return 2 * best_rate(gpu::make_device_memory(kBytes).get()); }

std::size_t free_gpu_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  gpu::check(cudaMemGetInfo(&free, &total), "asking for the free memory");
  return free;
}

/// The green context that it makes lasts as long as the process.
void keep_to_multiprocessors(unsigned count) {
  constexpr CUdevice kFirstGpu = 0;
  gpu::check(cudaInitDevice(kFirstGpu, 0, 0), "starting the GPU");
  CUdevResource whole = {};
  TAGD_CALL_DRIVER(cuDeviceGetDevResource, kFirstGpu, &whole, CU_DEV_RESOURCE_TYPE_SM);
  CUdevResource share = {};
  unsigned shares = 1;
  TAGD_CALL_DRIVER(cuDevSmResourceSplitByCount, &share, &shares, &whole, nullptr, 0U, count);
  if (share.sm.smCount != count)
    throw GpuError("the nearest share of this GPU has " + std::to_string(share.sm.smCount));
  CUdevResourceDesc description = nullptr;
  TAGD_CALL_DRIVER(cuDevResourceGenerateDesc, &description, &share, 1U);
  CUgreenCtx green = nullptr;
  TAGD_CALL_DRIVER(cuGreenCtxCreate, &green, description, kFirstGpu, CU_GREEN_CTX_DEFAULT_STREAM);
  CUcontext context = nullptr;
  TAGD_CALL_DRIVER(cuCtxFromGreenCtx, &context, green);
  TAGD_CALL_DRIVER(cuCtxSetCurrent, context);
}

}  // namespace tagd::benchmark
