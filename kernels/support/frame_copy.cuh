#pragma once

#include "kernels/support/cuda_resources.cuh"
#include "tagd/frame.h"

namespace tagd::gpu {

/// Without padding.
inline std::size_t row_bytes(const FrameView& frame) {
  return bytes_per_row(frame.format, frame.width);
}

/// Holds the stream's later work back until the frame's pixels are complete.
inline void enqueue_wait(const FrameView& frame, cudaStream_t stream) {
  if (frame.ready == nullptr) return;
  check(cudaStreamWaitEvent(stream, frame.ready), "waiting for the frame's event");
}

/// Drops the padding. CUDA tells pageable, pinned and device memory apart by the address.
inline void enqueue_copy(const FrameView& frame, void* to, cudaStream_t stream) {
  const std::size_t row = row_bytes(frame);
  check(frame.stride_bytes == 0 || frame.stride_bytes == row
            ? cudaMemcpyAsync(to, frame.data, row * frame.height, cudaMemcpyDefault, stream)
            : cudaMemcpy2DAsync(to, row, frame.data, frame.stride_bytes, row, frame.height,
                                cudaMemcpyDefault, stream),
        "copying the frame");
}

}  // namespace tagd::gpu
