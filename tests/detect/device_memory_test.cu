#include <array>
#include <chrono>
#include <thread>

#include "kernels/cuda_search.h"
#include "kernels/support/cuda_resources.cuh"
#include "tests/detect/backends.h"
#include "tests/detect/frames.h"

namespace tagd {
namespace {

using DeviceMemory = GpuTest;

GrayImage four_tags(std::uint64_t seed) {
  return random_frame({.width = 640, .height = 480, .tag_count = 4}, seed).image;
}

/// A black frame on the device, to which a stream writes a picture long after it was asked to.
class LateFrame {
 public:
  explicit LateFrame(const GrayImage& image, std::size_t stride = 0)
      : pitch_(stride == 0 ? image.width : stride),
        picture_(gpu::make_device_memory(image.pixels.size())),
        pixels_(gpu::make_device_memory(pitch_ * image.height)),
        view_{pixels_.get(), image.width, image.height, stride} {
    gpu::check(cudaMemcpy(picture_.get(), image.pixels.data(), image.pixels.size(),
                          cudaMemcpyHostToDevice),
               "uploading");
    gpu::check(cudaMemset(pixels_.get(), 0, pitch_ * image.height), "clearing");
    gpu::check(cudaDeviceSynchronize(), "uploading");
  }

  [[nodiscard]] FrameView view() const { return view_; }

  void write_on(cudaStream_t stream) const {
    const auto dawdle = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(300)); };
    gpu::check(cudaLaunchHostFunc(stream, dawdle, nullptr), "delaying");
    gpu::check(cudaMemcpy2DAsync(pixels_.get(), pitch_, picture_.get(), view_.width, view_.width,
                                 view_.height, cudaMemcpyDeviceToDevice, stream),
               "writing");
  }

  /// The frame, with an event that fires once it is written.
  [[nodiscard]] FrameView write_with_event() const {
    write_on(stream_.get());
    gpu::check(cudaEventRecord(written_.get(), stream_.get()), "marking");
    FrameView frame = view_;
    frame.ready = written_.get();
    return frame;
  }

  void destroy_event() { written_.reset(); }

 private:
  std::size_t pitch_;
  gpu::DeviceMemory picture_;
  gpu::DeviceMemory pixels_;
  FrameView view_;
  gpu::Stream stream_ = gpu::make_stream();
  gpu::Event written_ = gpu::make_event(cudaEventDisableTiming);
};

/// It has both sets of buffers already. Taking them may wait for the whole GPU, which would hide a
/// missing wait for the frame.
Detector warm_detector(const FrameView& frame, DetectorOptions options = {}) {
  options.backend = Backend::kCuda;
  Detector detector(options);
  for (int i = 0; i < Detector::kMaxFramesInFlight; ++i) detector.submit(frame);
  for (int i = 0; i < Detector::kMaxFramesInFlight; ++i) detector.collect();
  return detector;
}

TEST_F(DeviceMemory, GivesTheSameTagsAsHostMemory) {
  const GrayImage image = four_tags(1);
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

TEST_F(DeviceMemory, IsReadOnceItsEventHasFired) {
  const GrayImage image = four_tags(1);
  const LateFrame late(image, 701);
  Detector detector = warm_detector(late.view());
  const std::vector<Detection> expected = detector.detect(view_of(image)).detections;
  ASSERT_EQ(expected.size(), 4U);
  ASSERT_TRUE(detector.detect(late.view()).detections.empty());
  EXPECT_EQ(detector.detect(late.write_with_event()).detections, expected);
}

TEST_F(DeviceMemory, IsReadAfterTheCallersStreamWithTwoFramesInFlight) {
  const std::array images = {four_tags(1), four_tags(2)};
  const gpu::Stream own = gpu::make_stream();
  for (const cudaStream_t stream : {own.get(), cudaStream_t{}}) {
    const std::array<LateFrame, 2> frames = {LateFrame(images[0]), LateFrame(images[1])};
    Detector detector = warm_detector(frames[0].view());
    const std::array expected = {detector.detect(view_of(images[0])).detections,
                                 detector.detect(view_of(images[1])).detections};
    ASSERT_FALSE(expected[0].empty() || expected[1].empty());
    for (const LateFrame& frame : frames) {
      frame.write_on(stream);
      detector.submit_after(stream, frame.view());
    }
    EXPECT_THROW(detector.submit_after(stream, frames[0].view()), InputError);
    for (const auto& tags : expected) EXPECT_EQ(detector.collect().detections, tags);
  }
}

TEST_F(DeviceMemory, IsSubmittedWithoutWaitingOnTheHost) {
  const LateFrame late(four_tags(1));
  Detector detector = warm_detector(late.view());
  const gpu::Stream stream = gpu::make_stream();
  const FrameView frame = late.write_with_event();
  gpu::check(cudaStreamWaitEvent(stream.get(), frame.ready), "waiting");
  detector.submit(frame);
  detector.submit_after(stream.get(), late.view());
  EXPECT_EQ(cudaEventQuery(frame.ready), cudaErrorNotReady);
  cudaGetLastError();  // Left unread, that answer could be blamed on the next launch.
  EXPECT_EQ(detector.collect().detections.size(), 4U);
  EXPECT_EQ(detector.collect().detections.size(), 4U);
}

TEST_F(DeviceMemory, NeedsItsEventOnlyToBeSubmitted) {
  GrayImage image = square_grid(1280, 960, 5);
  paste_tag(image, Family::kTag36h11, 0, 0, 0, 2);
  LateFrame late(image);
  Detector detector = warm_detector(late.view(), {.mode = Mode::kFast, .decimate = 1});
  detector.submit(late.write_with_event());
  late.destroy_event();
  const DetectionResult& result = detector.collect();
  EXPECT_TRUE(result.buffers_grew);  // So the frame was read a second time.
  EXPECT_EQ(names(result.detections), std::vector<std::string>{"tag36h11:0"});
}

TEST_F(DeviceMemory, IsCopiedToTheHostOnceItsEventHasFired) {
  const GrayImage image = noise(96, 40, 1);
  for (const PixelFormat format : {PixelFormat::kNv12, PixelFormat::kYuyv, PixelFormat::kRgb}) {
    for (const std::size_t stride : {0, 101}) {
      const LateFrame late(image, stride);
      std::vector<std::uint8_t> host(image.pixels.size() + 1, 42);
      FrameView frame = late.write_with_event();
      frame.format = format;
      frame.width /= bytes_per_pixel(format);
      copy_to_host(frame, host.data());
      EXPECT_EQ(host.back(), 42);
      host.pop_back();
      EXPECT_EQ(host, image.pixels);
    }
  }
}

}  // namespace
}  // namespace tagd
