#include "tests/pipeline/device_frame.h"

#include "kernels/support/cuda_resources.cuh"

namespace tagd {

std::pair<FrameView, std::shared_ptr<const void>> upload_frame(const GrayImage& image) {
  const std::size_t stride_bytes = image.width + 24;
  const auto owner = std::make_shared<std::pair<gpu::DeviceMemory, gpu::Event>>(
      gpu::make_device_memory(stride_bytes * image.height),
      gpu::make_event(cudaEventDisableTiming));
  gpu::check(cudaMemcpy2DAsync(owner->first.get(), stride_bytes, image.pixels.data(), image.width,
                               image.width, image.height, cudaMemcpyHostToDevice),
             "uploading");
  gpu::check(cudaEventRecord(owner->second.get()), "marking");
  FrameView view = {owner->first.get(), image.width, image.height, stride_bytes};
  view.ready = owner->second.get();
  return {view, owner};
}

}  // namespace tagd
