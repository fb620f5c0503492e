#include <array>

#include "detect/core/luma.h"
#include "kernels/stages.cuh"
#include "kernels/support/warp_team.cuh"

namespace tagd::gpu {
namespace {

constexpr int kGrayThreads = 128;

/// A thread goes down this many rows.
constexpr int kThreadRows = 8;

/// For Bayer, a warp's two outer lanes only read.
constexpr int kBayerWarpPx = kWarpThreads - 2;

struct Conversion {
  FrameView frame;
  std::uint8_t* gray;

  template <PixelFormat kFormat>
  [[nodiscard]] __device__ int level(int x, int y) const {
    return luma<kFormat>(static_cast<const std::uint8_t*>(frame.data) + y * frame.stride_bytes, x,
                         frame.bit_depth);
  }
};

template <PixelFormat kFormat>
__global__ void take_luma(const Conversion job) {
  const int x = static_cast<int>(blockIdx.x * kGrayThreads + threadIdx.x);
  if (x >= job.frame.width) return;
  std::array<int, kThreadRows> levels;
  const int top = static_cast<int>(blockIdx.y) * kThreadRows;
  for (int i = 0; i < kThreadRows; ++i)
    levels[i] = job.level<kFormat>(x, lesser(top + i, job.frame.height - 1));
  for (int i = 0; i < kThreadRows; ++i) {
    if (top + i < job.frame.height) job.gray[(top + i) * job.frame.width + x] = levels[i];
  }
}

template <PixelFormat kFormat>
__global__ void blend_bayer(const Conversion job) {
  const int thread = static_cast<int>(blockIdx.x * kGrayThreads + threadIdx.x);
  const int lane = thread % kWarpThreads;
  const int x = thread / kWarpThreads * kBayerWarpPx + lane - 1;
  const int top = static_cast<int>(blockIdx.y) * kThreadRows;
  std::array<int, kThreadRows + 2> levels;
  for (int i = 0; i < kThreadRows + 2; ++i) {
    levels[i] =
        job.level<kFormat>(mirrored(x, job.frame.width), mirrored(top + i - 1, job.frame.height));
  }
  const bool writes = lane > 0 && lane <= kBayerWarpPx && x < job.frame.width;
  for (int i = 0; i < kThreadRows; ++i) {
    const int own = bayer_sum(levels[i], levels[i + 1], levels[i + 2]);
    const int sum =
        bayer_sum(__shfl_up_sync(kWholeWarp, own, 1), own, __shfl_down_sync(kWholeWarp, own, 1));
    if (writes && top + i < job.frame.height)
      job.gray[(top + i) * job.frame.width + x] = bayer_level(sum);
  }
}

}  // namespace

void enqueue_gray(const FrameView& frame, std::uint8_t* gray, cudaStream_t stream) {
  const bool is_bayer = frame.bayer != Bayer::kNone;
  const int block_px = is_bayer ? kGrayThreads / kWarpThreads * kBayerWarpPx : kGrayThreads;
  const dim3 grid(divide_up(frame.width, block_px), divide_up(frame.height, kThreadRows));
  with_format(frame.format, [&](auto format) {
    constexpr PixelFormat kFormat = decltype(format)::value;
    launch(is_bayer ? blend_bayer<kFormat> : take_luma<kFormat>, {grid, kGrayThreads}, stream,
           Conversion{frame, gray});
  });
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, take_luma<PixelFormat::kYuyv>);
}

}  // namespace tagd::gpu
