#include "detect/core/gray.h"
#include "kernels/stages.cuh"

namespace tagd::gpu {
namespace {

constexpr int kThreads = 256;

__global__ void convert_to_gray(FrameView frame, std::uint8_t* gray) {
  const int x = static_cast<int>(blockIdx.x * kThreads + threadIdx.x);
  if (x >= frame.width) return;
  const auto* row = static_cast<const std::uint8_t*>(frame.data) + blockIdx.y * frame.stride_bytes;
  gray[blockIdx.y * frame.width + x] =
      luma(row + x * bytes_per_pixel(frame.format), frame.format, frame.bit_depth);
}

}  // namespace

void enqueue_gray(const FrameView& frame, std::uint8_t* gray, cudaStream_t stream) {
  const dim3 grid(divide_up(frame.width, kThreads), frame.height);
  convert_to_gray<<<grid, kThreads, 0, stream>>>(frame, gray);
  check(cudaGetLastError(), "launching the grey conversion");
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, convert_to_gray);
}

}  // namespace tagd::gpu
