// nvjpeg_time JPEG... prints nvJPEG's time from bytes on the host to luma on the device: for each
// of its back ends, the geometric mean of the files' medians.

#include <nvjpeg.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <iostream>

#include "kernels/support/cuda_resources.cuh"
#include "tagd/frame.h"

namespace tagd {
namespace {

void check(nvjpegStatus_t status) {
  if (status != NVJPEG_STATUS_SUCCESS) throw Error("nvJPEG's status is " + std::to_string(status));
}

double median_ms(nvjpegHandle_t library, nvjpegJpegState_t state, const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(file), {});
  const gpu::DeviceMemory luma = gpu::make_device_memory(kMaxFrameSidePx * kMaxFrameSidePx);
  nvjpegImage_t image = {{static_cast<unsigned char*>(luma.get())}, {kMaxFrameSidePx}};
  const unsigned char* data = bytes.data();
  const std::size_t size_bytes = bytes.size();
  std::vector<double> times_ms(50);
  for (double& time_ms : times_ms) {
    const auto start = std::chrono::steady_clock::now();
    check(nvjpegDecodeBatched(library, state, &data, &size_bytes, &image, nullptr));
    gpu::check(cudaDeviceSynchronize(), "decoding");
    time_ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(times_ms);
  return times_ms[times_ms.size() / 2];
}

double mean_ms(nvjpegBackend_t backend, std::span<char*> paths) {
  nvjpegHandle_t library = nullptr;
  check(nvjpegCreateEx(backend, nullptr, nullptr, 0, &library));
  const gpu::Owned<nvjpegHandle_t, nvjpegDestroy> owned_library(library);
  nvjpegJpegState_t state = nullptr;
  check(nvjpegJpegStateCreate(library, &state));
  const gpu::Owned<nvjpegJpegState_t, nvjpegJpegStateDestroy> owned_state(state);
  check(nvjpegDecodeBatchedInitialize(library, state, 1, 1, NVJPEG_OUTPUT_Y));
  double logarithms = 0;
  for (const char* path : paths) logarithms += std::log(median_ms(library, state, path));
  return std::exp(logarithms / paths.size());
}

}  // namespace
}  // namespace tagd

int main(int argc, char** argv) {
  for (const auto& [name, backend] : {std::pair("default", NVJPEG_BACKEND_DEFAULT),
                                      {"hardware engine", NVJPEG_BACKEND_HARDWARE}}) {
    try {
      std::cout << name << ": " << tagd::mean_ms(backend, {argv + 1, argv + argc}) << " ms\n";
    } catch (const tagd::Error& error) {
      std::cout << error.what() << '\n';
    }
  }
}
