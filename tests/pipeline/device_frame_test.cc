#include <gmock/gmock.h>

#include "draw/random_scene.h"
#include "pipeline/frame_processor.h"
#include "pipeline/settings/detector_table.h"
#include "tests/detect/backends.h"
#include "tests/pipeline/device_frame.h"

namespace tagd {
namespace {

using DeviceMemory = GpuTest;

TEST_F(DeviceMemory, AFrameComesToTheHostOnlyForWhoeverNeedsItThere) {
  const RenderedFrame drawn = random_frame({.width = 640, .height = 480, .tag_count = 4}, 1);
  const auto [view, owner] = upload_frame(drawn.image);
  const Frame frame = {std::make_shared<FrameBuffer>(view, owner)};
  const auto tags_on = [&](Backend backend) {
    CameraSettings camera;
    camera.values.set(kDetector.backend, backend);
    Fusion fusion;
    return FrameProcessor(camera, fusion).process(frame, {}, {}).report.result.detections;
  };
  const std::vector<Detection> tags = tags_on(Backend::kCuda);
  EXPECT_EQ(tags.size(), drawn.truth.size());

  int copies = 0;
  PixelPool pool([&](std::size_t size_bytes) {
    ++copies;
    return allocate_on_heap(size_bytes);
  });
  EXPECT_TRUE(std::ranges::equal(frame.buffer->on_host(pool).bytes(), drawn.image.pixels));
  EXPECT_EQ(copies, 1) << "the GPU's search made a copy";
  EXPECT_EQ(tags_on(Backend::kCpu), tags);
}

}  // namespace

}  // namespace tagd
