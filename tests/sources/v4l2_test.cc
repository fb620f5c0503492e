#include <gmock/gmock.h>

#include <thread>

#include "base/bytes.h"
#include "base/clock.h"
#include "detect/core/gray_copy.h"
#include "draw/random_scene.h"
#include "sources/v4l2/v4l2_camera.h"
#include "tests/support/encoders.h"
#include "tests/support/expectations.h"
#include "tests/support/fake_camera.h"
#include "tests/support/raw_sensor.h"

namespace tagd {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class V4l2 : public testing::Test {
 protected:
  void open() {
    camera_.reset();
    camera_ = open_v4l2_camera(fake_.open(), request_, pool_);
  }

  Frame next_frame() {
    std::optional<Frame> frame;
    EXPECT_TRUE(eventually([&] { return (frame = camera_->next()).has_value(); }));
    return frame.value();
  }

  Pixels frame_of(const std::string& picture) {
    camera_.reset();
    fake_.pictures = {picture};
    open();
    return next_frame().buffer->on_host(pool_);
  }

  /// From the driver's stamp to the capture time.
  std::chrono::nanoseconds correction() {
    open();
    const Frame frame = next_frame();
    return frame.time - fake_.last_stamp.load();
  }

  FakeCamera fake_;
  V4l2Request request_;
  PixelPool pool_;
  std::unique_ptr<Source> camera_;
};

TEST_F(V4l2, MjpegMayLackItsTablesOrItsEndOrHavePadding) {
  const std::string jpeg = fake_.pictures[0];
  const Pixels whole = frame_of(jpeg);
  ASSERT_LT(without_huffman_tables(jpeg).size(), jpeg.size());
  for (const std::string& sent : {without_huffman_tables(jpeg), jpeg.substr(0, jpeg.size() - 2),
                                  jpeg + std::string(99, '\0')}) {
    EXPECT_TRUE(std::ranges::equal(frame_of(sent).bytes(), whole.bytes()));
    EXPECT_TRUE(as_text(next_frame().buffer->jpeg()) == sent);
  }
  EXPECT_THROW(frame_of(jpeg.substr(0, jpeg.size() / 2)), InputError);
  EXPECT_THROW(frame_of(FakeCamera(200, 120).pictures[0]), InputError);
}

TEST_F(V4l2, ARawFrameIsNotCopiedIfTheDriverTakesLentMemory) {
  fake_.fourcc = V4L2_PIX_FMT_GREY;
  fake_.stride_bytes = fake_.width;
  const std::size_t size_bytes = static_cast<std::size_t>(fake_.width) * fake_.height;
  fake_.pictures = {std::string(size_bytes, 'a'), std::string(size_bytes, 'b'),
                    std::string(size_bytes, 'c')};
  for (const Lending lending : {Lending::kWorks, Lending::kUnknown, Lending::kRefusedWhenQueued}) {
    camera_.reset();
    fake_.lending = lending;
    open();
    const Pixels kept = next_frame().on_host(pool_);
    EXPECT_EQ(kept.view.data == fake_.last_filled, lending == Lending::kWorks);
    const std::string picture(as_text(kept.bytes()));
    EXPECT_THAT(fake_.pictures, testing::Contains(picture));
    for (int i = 0; i < 10; ++i) {
      next_frame();
      ASSERT_TRUE(as_text(kept.bytes()) == picture) << "the driver wrote into a frame in use";
    }
  }
}

TEST_F(V4l2, RowsAreAStrideApartInEveryRawFormat) {
  fake_.stride_bytes = 400;
  std::string picture;
  for (int y = 0; y < fake_.height; ++y) picture += std::string(400, static_cast<char>(y));
  const std::vector<std::tuple<std::uint32_t, PixelFormat, int>> formats = {
      {V4L2_PIX_FMT_GREY, PixelFormat::kGray8, 16}, {V4L2_PIX_FMT_NV12, PixelFormat::kGray8, 16},
      {V4L2_PIX_FMT_YUYV, PixelFormat::kYuyv, 16},  {V4L2_PIX_FMT_UYVY, PixelFormat::kUyvy, 16},
      {V4L2_PIX_FMT_Y10, PixelFormat::kGray16, 10}, {V4L2_PIX_FMT_Y12, PixelFormat::kGray16, 12},
      {V4L2_PIX_FMT_Y16, PixelFormat::kGray16, 16}};
  for (const auto& [fourcc, format, bit_depth] : formats) {
    fake_.fourcc = fourcc;
    const Pixels frame = frame_of(picture);
    EXPECT_EQ(frame.view.format, format);
    EXPECT_EQ(frame.view.bit_depth, bit_depth);
    EXPECT_EQ(frame.bytes()[7 * frame.view.stride_bytes], 7);
    EXPECT_EQ(frame.bytes().back(), fake_.height - 1);
    EXPECT_THROW(frame_of(picture.substr(400)), InputError);
  }
}

TEST_F(V4l2, AModeThatTheDriverSwapsIsRefusedWithTheRealOnes) {
  for (const V4l2Request& request :
       {V4l2Request{.format = "yuyv"}, {.width = 640, .height = 480}, {.fps = 120}}) {
    request_ = request;
    EXPECT_THAT(message_of<CameraError>([&] { open(); }),
                testing::ContainsRegex("no mode .*Its modes: mjpeg 160x120 at 100 fps$"));
  }
  request_ = {.format = "mjpeg", .width = 160, .height = 120, .fps = 99};
  open();
  EXPECT_EQ(camera_->facts().mode, "mjpeg 160x120 at 100 fps");
}

TEST_F(V4l2, ControlsAreReadBackAndWhatFailsIsAWarning) {
  request_.exposure_ms = 1.5;
  request_.gain = 900;
  request_.controls = {{"power_line_frequency", 0}, {"focus", 3}};
  open();
  EXPECT_THAT(camera_->facts().controls,
              ElementsAre(Pair("auto_exposure", 1), Pair("exposure_time_absolute", 15),
                          Pair("gain", 100), Pair("power_line_frequency", 0)));
  EXPECT_THAT(camera_->facts().warnings,
              ElementsAre(HasSubstr("gain is 100, not 900; it takes 0 to 100"),
                          HasSubstr("no control for focus")));
}

TEST_F(V4l2, ALateGrabGetsTheNewestFrameAndCountsTheRest) {
  request_.exposure_ms = 2;
  open();
  next_frame();
  camera_->take_drops();
  const std::int64_t before = fake_.frames_told;
  std::this_thread::sleep_for(200ms);
  const Frame late = next_frame();
  EXPECT_EQ(late.time, fake_.last_stamp.load() - 1ms);
  Drops drops = camera_->take_drops();
  EXPECT_GE(drops.stale, 2);
  next_frame();
  drops += camera_->take_drops();
  EXPECT_GE(drops.driver, 10);
  EXPECT_EQ(drops.total() + 2, fake_.frames_told - before);
}

TEST_F(V4l2, TheCaptureTimeIsTheMiddleOfTheExposure) {
  request_.exposure_ms = 6;
  EXPECT_EQ(correction(), -3ms);  // uvcvideo's claim of the start is not believed.
  fake_.driver = "other";
  fake_.clock_error = -6ms;
  EXPECT_EQ(correction(), 3ms);
  fake_.clock_flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC | V4L2_BUF_FLAG_TSTAMP_SRC_EOF;
  EXPECT_EQ(correction(), -3ms);
  EXPECT_THAT(camera_->facts().warnings, testing::IsEmpty());
}

TEST_F(V4l2, AClockThatIsOffIsNoticedAndReplacedByTheArrival) {
  request_.exposure_ms = 2;
  for (const std::chrono::nanoseconds error : {-5s, 100s}) {
    fake_.clock_error = error;
    const std::chrono::nanoseconds before = monotonic_now();
    open();
    const std::chrono::nanoseconds time = next_frame().time;
    EXPECT_TRUE(time > before && time < monotonic_now());
    EXPECT_THAT(camera_->facts().warnings, ElementsAre(HasSubstr("ms off")));
  }
}

TEST_F(V4l2, AFrameThatWasFetchedLateKeepsItsAge) {
  open();
  next_frame();
  std::this_thread::sleep_for(800ms);
  EXPECT_LT(next_frame().time, monotonic_now() - 600ms);
  EXPECT_EQ(camera_->facts().clock, "driver");
}

TEST_F(V4l2, ACamerasOwnClockMarksTheStartOfTheExposure) {
  request_.exposure_ms = 6;
  fake_.has_hardware_stamps = true;
  fake_.clock_error = -9ms;
  EXPECT_EQ(correction(), 3ms);
  EXPECT_EQ(camera_->facts().clock, "camera");
}

TEST_F(V4l2, AQueryThatFailsIsTriedAgainAndHidesNoOtherControl) {
  request_.gain = 5;
  request_.exposure_ms = 2;
  fake_.failing_queries = {{V4L2_CID_GAIN, 2}, {V4L2_CID_POWER_LINE_FREQUENCY, 1000}};
  open();
  EXPECT_THAT(
      camera_->facts().controls,
      ElementsAre(Pair("auto_exposure", 1), Pair("exposure_time_absolute", 20), Pair("gain", 5)));
  camera_.reset();
  fake_.failing_queries = {{V4L2_CID_GAIN, 1000}, {V4L2_CID_POWER_LINE_FREQUENCY, 1000}};
  open();
  EXPECT_EQ(camera_->facts().controls.at("exposure_time_absolute"), 20);
  EXPECT_THAT(camera_->facts().warnings, ElementsAre(HasSubstr("no control for gain")));
}

TEST_F(V4l2, ControlsHoldInACameraThatForgetsThemUntilItStreams) {
  request_.gain = 7;
  fake_.forgets_controls_until_a_frame = true;
  open();
  next_frame();
  next_frame();
  EXPECT_EQ(fake_.gain, 7);
}

TEST_F(V4l2, EachRawSensorFormatIsReadForWhatItIs) {
  using enum PixelFormat;
  fake_.stride_bytes = 400;
  const GrayImage scene = GrayImage::filled(fake_.width, fake_.height, 200);
  for (const auto& [fourcc, sensor] :
       {std::pair(V4L2_PIX_FMT_SBGGR8, RawSensor{kGray8, 8, Bayer::kBggr}),
        {V4L2_PIX_FMT_SGRBG10, {kGray16, 10, Bayer::kGrbg}},
        {V4L2_PIX_FMT_SGBRG12, {kGray16, 12, Bayer::kGbrg}},
        {V4L2_PIX_FMT_SRGGB10P, {kPacked10, 10, Bayer::kRggb}},
        {V4L2_PIX_FMT_SBGGR12P, {kPacked12, 12, Bayer::kBggr}},
        {V4L2_PIX_FMT_Y10P, {kPacked10, 10}}}) {
    fake_.fourcc = fourcc;
    const Pixels frame = frame_of(sensor.frame_of(scene, fake_.stride_bytes));
    std::vector<std::uint8_t> levels(scene.pixels.size());
    copy_as_gray(frame.view, levels.data());
    EXPECT_EQ(frame.view.bayer, sensor.bayer);
    EXPECT_THAT(levels, testing::Each(sensor.bayer == Bayer::kNone ? 200 : 160));
  }
}

TEST_F(V4l2, AnOv9281sJpegsAreOfTheKindThatTheGpuDecodes) {
  fake_.width = 1280;
  fake_.height = 800;
  fake_.fps = 120;
  fake_.pictures = {
      encode_jpeg(random_frame({}, 1).image, {JpegKind::kColor, 50, 2, 1, 1280 / 16})};
  request_ = {.format = "mjpeg", .width = 1280, .height = 800, .fps = 120, .exposure_ms = 2};
  open();
  EXPECT_TRUE(next_frame().buffer->is_baseline_jpeg());
  EXPECT_THAT(camera_->facts().warnings, testing::IsEmpty());
}

TEST_F(V4l2, SaysWhatIsWrongWithANode) {
  EXPECT_THAT(
      message_of<CameraError>([&] { open_v4l2_camera(open_video_device("/dev/null"), {}, pool_); }),
      HasSubstr("not a V4L2 camera"));
  fake_.fault = Fault::kNoBandwidth;
  EXPECT_THAT(message_of<CameraError>([&] { open(); }),
              HasSubstr("share one bus, whichever the port"));
  EXPECT_THAT(message_of<CameraError>([] { open_video_device("/dev/v4l/by-path/none"); }),
              HasSubstr("does not exist: plug the camera in"));
}

}  // namespace
}  // namespace tagd
