#include "kernels/cuda_resources.cuh"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"

namespace tagd {
namespace {

using DeviceMemory = GpuTest;

TEST_F(DeviceMemory, GivesTheSameTagsAsHostMemory) {
  const GrayImage image = random_frame({.width = 640, .height = 480, .tag_count = 4}, 1).image;
  Detector detector({.backend = Backend::kCuda});
  const std::vector<Detection> expected = detector.detect(view_of(image)).detections;
  ASSERT_EQ(expected.size(), 4U);
  for (const std::size_t stride : {640, 768, 701}) {
    const gpu::DeviceMemory pixels = gpu::make_device_memory(stride * image.height);
    gpu::check(cudaMemcpy2D(pixels.get(), stride, image.pixels.data(), image.width, image.width,
                            image.height, cudaMemcpyHostToDevice),
               "uploading");
    gpu::check(cudaDeviceSynchronize(), "uploading");
    EXPECT_EQ(detector.detect({pixels.get(), image.width, image.height, stride}).detections,
              expected);
  }
}

}  // namespace
}  // namespace tagd
