#include <gmock/gmock.h>

#include <thread>

#include "base/clock.h"
#include "service/settings/load_settings.h"
#include "sources/gstreamer/argus/argus_source.h"
#include "sources/gstreamer/gst_camera.h"
#include "tests/support/expectations.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::string failure_of(const std::string& pipeline) {
  return message_of<CameraError>([&] {
    PixelPool pool;
    const auto camera = open_gst_camera(pipeline, pool);
    for (int i = 0; i < 1000; ++i) camera->next();
  });
}

TEST(Gst, TakesPaddedRowsWithMonotonicTimes) {
  for (const std::string ending : {"GRAY8", "NV12", "I420", "RGB", "GRAY8 ! appsink"}) {
    const std::chrono::nanoseconds before = monotonic_now();
    PixelPool pool;
    // GStreamer pads rows of this width, with black.
    const auto camera = open_gst_camera(
        "videotestsrc is-live=true pattern=white ! video/x-raw,width=66,height=40,format=" + ending,
        pool);
    std::optional<Frame> frame;
    ASSERT_TRUE(eventually([&] { return (frame = camera->next()).has_value(); }));
    EXPECT_TRUE(frame->time > before && frame->time < monotonic_now());
    EXPECT_EQ(frame->buffer->on_host(pool).view.width, 66);
    EXPECT_GE(std::ranges::min(frame->buffer->on_host(pool).bytes()), 235) << ending;
  }
}

TEST(Gst, CountsTheFramesThatANewerOneReplaced) {
  PixelPool pool;
  const auto camera =
      open_gst_camera("videotestsrc is-live=true ! video/x-raw,framerate=100/1", pool);
  EXPECT_TRUE(eventually([&] {
    std::this_thread::sleep_for(100ms);
    return camera->next() && camera->take_drops().stale > 0;
  }));
}

TEST(Gst, TellsItsFrameRateAndItsClock) {
  PixelPool pool;
  const auto camera =
      open_gst_camera("videotestsrc is-live=true ! video/x-raw,framerate=4/5", pool);
  ASSERT_TRUE(eventually([&] { return camera->next().has_value(); }));
  EXPECT_EQ(camera->facts().frame_time, 1250ms);
  EXPECT_EQ(camera->facts().clock, "pipeline");
}

TEST(Argus, TakesTheUsualSettings) {
  const auto pipeline_of = [](const Flags& flags) {
    return argus_pipeline(load_settings({}, flags).cameras.at(0).values);
  };
  EXPECT_EQ(
      pipeline_of({{"source", "argus:1"},
                   {"width", "1920"},
                   {"height", "1080"},
                   {"fps", "30"},
                   {"exposure_ms", "2.5"},
                   {"gain", "8"}}),
      "nvarguscamerasrc sensor-id=1 tnr-mode=0 ee-mode=0 exposuretimerange=\"2500000 2500000\" "
      "gainrange=\"8 8\" ispdigitalgainrange=\"1 1\" ! video/x-raw(memory:NVMM),format=NV12,"
      "width=1920,height=1080,framerate=30/1 ! nvvidconv ! video/x-raw,format=GRAY8");
  EXPECT_THAT(message_of<SettingsError>([&] {
                pipeline_of({{"source", "argus:0 ! x"}});
              }),
              HasSubstr("as in argus:0"));
  EXPECT_THAT(message_of<SettingsError>([&] {
                pipeline_of({{"source", "argus:0"}, {"format", "grey"}});
              }),
              HasSubstr("only to a camera under /dev"));
  for (const auto& [key, value] : Flags{{"gain", "0"}, {"fps", "0.2"}}) {
    const Flags flags = {{"source", "argus:0"}, {key, value}};
    EXPECT_THAT(message_of<SettingsError>([&] { pipeline_of(flags); }), HasSubstr("least"));
  }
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
