#include <gmock/gmock.h>

#include <thread>

#include "draw/random_scene.h"
#include "sources/v4l2/v4l2_camera.h"
#include "tagd/detector.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_tegra.h"
#include "tests/support/files.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::vector<FakeTegra::Mode> kImx219 = {
    {3280, 2464, 21}, {3280, 1848, 28}, {1920, 1080, 30}, {1640, 1232, 30}, {1280, 720, 60}};

class Tegra : public testing::Test {
 protected:
  void open(const V4l2Request& request) {
    camera_.reset();
    camera_ = open_v4l2_camera(fake_.open(), request, pool_);
  }

  Frame next_frame() {
    std::optional<Frame> frame;
    EXPECT_TRUE(eventually([&] { return (frame = camera_->next()).has_value(); }));
    return frame.value();
  }

  /// Opens the camera of that name with the settings that the guide gives for it.
  void expect_the_guide_works(const std::string& name, const std::string& mode) {
    const std::string guide = read_file(TAGD_SOURCE_DIR "/docs/guides/jetson.md");
    const std::size_t start = guide.find("- {name: " + name + ',');
    const std::string entry = guide.substr(start, guide.find('}', start) + 1 - start);
    TempFolder folder;
    const Settings settings = load_settings(folder.write("tagd.yaml", "cameras:\n      " + entry));
    const RenderedFrame drawn = random_frame({.width = 320, .height = 240, .tag_count = 1}, 1);
    fake_.scene = drawn.image;
    open(v4l2_request(settings.cameras.at(0).values));

    const Pixels pixels = next_frame().on_host(pool_);
    const auto found = Detector({.backend = Backend::kCpu}).detect(pixels.view).detections;
    ASSERT_EQ(found.size(), 1);
    EXPECT_NEAR(found[0].corners[0].x, drawn.truth[0].corners[0].x, 0.1);
    EXPECT_NEAR(found[0].corners[0].y, drawn.truth[0].corners[0].y, 0.1);
    EXPECT_EQ(pixels.view.bayer, fake_.sensor.bayer);
    EXPECT_EQ(camera_->facts().mode, mode);
    EXPECT_THAT(camera_->facts().warnings, IsEmpty());
    EXPECT_EQ(fake_.exposure_us, 2000);
    EXPECT_EQ(fake_.gain, settings.cameras[0].values[kSensor.gain]);
  }

  FakeTegra fake_ = {.modes = {{160, 120, 30}, {200, 100, 60}, {200, 100, 100}}};
  PixelPool pool_;
  std::unique_ptr<Source> camera_;
};

TEST_F(Tegra, AnImx219WorksAsTheGuideSays) {
  fake_.modes = kImx219;
  expect_the_guide_works("imx219", "bayer10 1640x1232 at 30 fps");
}

TEST_F(Tegra, AnImx296WorksAsTheGuideSays) {
  fake_.modes = {{1456, 1088, 60}};
  fake_.sensor.bayer = Bayer::kNone;
  fake_.units_per_fps = 1000;
  expect_the_guide_works("imx296", "bayer10 1456x1088 at 60 fps");
}

TEST_F(Tegra, AnOv9281WorksAsTheGuideSaysAsGreyOrAsBayer) {
  fake_.modes = {{1280, 800, 120}, {1280, 720, 120}, {640, 400, 210}};
  fake_.sensor.bayer = Bayer::kNone;
  expect_the_guide_works("ov9281", "bayer10 1280x800 at 120 fps");
  camera_.reset();
  fake_.fourcc = V4L2_PIX_FMT_Y10;
  expect_the_guide_works("ov9281", "y10 1280x800 at 120 fps");
}

TEST_F(Tegra, TheRateIsSetInTheSensorsOwnUnitsInTheModeThatHasIt) {
  for (const std::int64_t units : {1'000'000, 1000, 1}) {
    fake_.units_per_fps = units;
    for (const auto& [asked, fps] : {std::pair(0, 100), {80, 80}, {25, 25}}) {
      open({.width = 200, .height = 100, .fps = 1.0 * asked});
      EXPECT_EQ(fake_.frame_rate, fps * units);
    }
    open({.controls = {{"sensor_mode", 1}}});
    EXPECT_EQ(camera_->facts().mode, "bayer10 200x100 at 60 fps");
  }
}

TEST_F(Tegra, AModeThatTheSensorLacksIsRefusedThoughTheDriverWouldTakeIt) {
  fake_.modes = kImx219;
  for (const V4l2Request& request : {V4l2Request{.width = 1920, .height = 1080, .fps = 60},
                                     {.width = 640, .height = 480},
                                     {.format = "grey"}}) {
    EXPECT_THAT(message_of<CameraError>([&] { open(request); }),
                HasSubstr("; bayer10 1920x1080 at 30 fps;"));
  }
}

TEST_F(Tegra, ControlsChangeWhileItStreamsOrGiveAWarning) {
  open({.exposure_ms = 1.25, .gain = 50});
  EXPECT_EQ(std::pair(fake_.exposure_us, fake_.gain), std::pair(1250L, 50L));
  EXPECT_EQ(camera_->facts().ranges.at("exposure_ms").value, 1.25);
  camera_->adjust(load_settings({}, {{"source", "/dev/video0"}, {"exposure_ms", "40"}}).cameras[0]);
  EXPECT_EQ(fake_.exposure_us, 40'000);
  EXPECT_THAT(camera_->facts().warnings, ElementsAre(HasSubstr("longer than a frame")));
}

TEST_F(Tegra, StampsAreTakenFromTheSystemCounterAsItDrifts) {
  open({.exposure_ms = 4});
  for (const std::chrono::nanoseconds lead : {29'000ms, 29'050ms, 100ms}) {
    fake_.counter_lead = lead;
    const Frame frame = next_frame();
    EXPECT_LT(std::chrono::abs(frame.time - (fake_.stream.last_stamp.load() - 2ms)), 200us);
  }
  EXPECT_EQ(camera_->facts().clock, "csi");
  EXPECT_THAT(camera_->facts().warnings, IsEmpty());
}

TEST_F(Tegra, DropsAreCountedThoughItsNumbersHaveNoGap) {
  open({.width = 200, .height = 100});
  std::int64_t frames = 0;
  for (; frames < 8; ++frames) {
    if (frames == 4) std::this_thread::sleep_for(200ms);
    next_frame();
  }
  const Drops drops = camera_->take_drops();
  EXPECT_GE(drops.driver, 10);
  EXPECT_EQ(frames + drops.total(), fake_.stream.frames_told);
}

}  // namespace
}  // namespace tagd
