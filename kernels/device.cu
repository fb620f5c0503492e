#include <string>

#include "kernels/cuda_search.h"
#include "kernels/stages.cuh"
#include "kernels/support/cuda_resources.cuh"
#include "kernels/support/frame_copy.cuh"

namespace tagd {
namespace {

[[noreturn]] void refuse(const std::string& why) {
  cudaGetLastError();
  throw GpuError("no usable GPU: " + why);
}

}  // namespace

std::string probe_gpu() {
  int driver_version = 0;
  if (cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version == 0) {
    refuse("no NVIDIA driver is installed");
  }
  int device = 0;
  cudaDeviceProp properties{};
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, device);
  if (status != cudaSuccess) refuse(cudaGetErrorString(status));

  const std::string architecture = std::to_string(10 * properties.major + properties.minor);
  const std::string name = std::string(properties.name) + " (sm_" + architecture + ")";
  if (properties.major < 8) refuse(name + " is older than sm_80");
  status = gpu::probe_kernels();
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    refuse("this build has no code for " + name +
           "; build with -DCMAKE_CUDA_ARCHITECTURES=" + architecture);
  }
  if (status != cudaSuccess) refuse(name + ": " + cudaGetErrorString(status));
  return name;
}

FrameMemory allocate_pinned(std::size_t size_bytes) {
  const std::shared_ptr<void> memory = gpu::make_pinned_memory(size_bytes);
  return {memory, static_cast<std::uint8_t*>(memory.get())};
}

void copy_to_host(const FrameView& device, std::uint8_t* host) {
  // On the default stream, the copy would wait for work that has nothing to do with the frame.
  const gpu::Stream stream = gpu::make_stream();
  gpu::enqueue_wait(device, stream.get());
  gpu::enqueue_copy(device, host, stream.get());
  gpu::check(cudaStreamSynchronize(stream.get()), "copying the frame to the host");
}

}  // namespace tagd
