#include <gmock/gmock.h>

#include <thread>

#include "base/clock.h"
#include "formats/image/decode.h"
#include "pipeline/source.h"
#include "tests/support/expectations.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Grab grab_image(Camera& camera) {
  Grab grab;
  EXPECT_TRUE(eventually([&] { return (grab = camera.grab(50ms)).image.has_value(); }));
  return grab;
}

std::string failure_of(const std::string& pipeline) {
  return message_of<CameraError>([&] {
    const std::unique_ptr<Camera> camera = open_camera({"gst:" + pipeline});
    for (int i = 0; i < 1000; ++i) camera->grab(50ms);
  });
}

TEST(Gst, GivesPaddedRowsWithMonotonicTimes) {
  for (const std::string ending : {"GRAY8", "NV12", "I420", "RGB", "GRAY8 ! appsink"}) {
    const std::chrono::nanoseconds before = monotonic_now();
    const auto camera =
        open_camera({"gst:videotestsrc is-live=true pattern=white ! "
                     "video/x-raw,width=66,height=40,format=" +
                     ending});
    const Grab grab = grab_image(*camera);
    EXPECT_TRUE(grab.time > before && grab.time < monotonic_now());
    FramePool pool;
    const Frame frame = decode(grab.image.value(), pool);
    EXPECT_GT(grab.image->stride_bytes, frame.view.stride_bytes);
    EXPECT_EQ(frame.view.width, 66);
    EXPECT_GE(std::ranges::min(frame.bytes()), 235) << ending;
  }
}

TEST(Gst, CountsTheFramesThatANewerOneReplaced) {
  const auto camera = open_camera({"gst:videotestsrc is-live=true ! video/x-raw,framerate=100/1"});
  EXPECT_TRUE(eventually([&] {
    std::this_thread::sleep_for(100ms);
    return camera->grab(50ms).drops.stale > 0;
  }));
}

TEST(Gst, NamesTheCauseOfAFailure) {
  EXPECT_THAT(failure_of("nosuchsrc"), HasSubstr("nosuchsrc"));
  EXPECT_THAT(failure_of("appsink"), HasSubstr("must have a source"));
  EXPECT_THAT(failure_of("filesrc location=/nonexistent"), HasSubstr("not found"));
  EXPECT_THAT(failure_of("videotestsrc num-buffers=2"), HasSubstr("the stream ended"));
  EXPECT_THAT(failure_of("videotestsrc ! video/x-raw,format=RGB16"), HasSubstr("videoconvert"));
}

}  // namespace
}  // namespace tagd
