#include "kernels/host_copy.h"

#include "kernels/frame_copy.cuh"

namespace tagd {

void copy_to_host(const FrameView& device, std::uint8_t* host) {
  // On the default stream, the copy would wait for work that has nothing to do with the frame.
  const gpu::Stream stream = gpu::make_stream();
  gpu::enqueue_wait(device, stream.get());
  gpu::enqueue_copy(device, host, stream.get());
  gpu::check(cudaStreamSynchronize(stream.get()), "copying the frame to the host");
}

}  // namespace tagd
