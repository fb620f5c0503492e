#include <gmock/gmock.h>

#include <algorithm>
#include <future>

#include "tests/detect/backends.h"
#include "tests/detect/frames.h"
#include "tests/support/raw_sensor.h"

namespace tagd {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

GrayImage small_scene(int seed, int width = 417) {
  return random_frame({.width = width,
                       .height = 301,
                       .tag_count = 3,
                       .max_side_px = 60,
                       .clutter_count = 20},
                      seed)
      .image;
}

/// The bytes of a grey pixel in another format, with chroma and spare bits that must not matter.
std::vector<std::uint8_t> encode(std::uint8_t gray, PixelFormat format, int bit_depth) {
  const int word = gray << (bit_depth - 8) | ((1 << (bit_depth - 8)) - 1);
  switch (format) {
    case PixelFormat::kGray16:
      return {static_cast<std::uint8_t>(word), static_cast<std::uint8_t>(word >> 8)};
    case PixelFormat::kYuyv:
      return {gray, static_cast<std::uint8_t>(~gray)};
    case PixelFormat::kUyvy:
      return {static_cast<std::uint8_t>(~gray), gray};
    case PixelFormat::kBgr:
    case PixelFormat::kRgb:
      return {gray, gray, gray};
    case PixelFormat::kBgra:
    case PixelFormat::kRgba:
      return {gray, gray, gray, static_cast<std::uint8_t>(~gray)};
    default:
      return {gray};
  }
}

using Api = BackendTest;

TEST_P(Api, RawSensorsGiveTheGreyFramesTagsInTheirPlaces) {
  using enum PixelFormat;
  const RenderedFrame frame = random_frame(
      {.width = 641, .height = 483, .tag_count = 6, .min_side_px = 40, .max_side_px = 80}, 4);
  Detector detector = make_detector();
  Detector on_cpu({.backend = Backend::kCpu});
  for (RawSensor sensor : {RawSensor{kGray8, 8},
                           {kGray16, 10},
                           {kGray16, 12},
                           {kGray16, 10, Bayer::kNone, true},
                           {kGray16, 12, Bayer::kNone, true},
                           {kPacked10, 10},
                           {kPacked12, 12}}) {
    for (const Bayer bayer :
         {Bayer::kNone, Bayer::kRggb, Bayer::kBggr, Bayer::kGbrg, Bayer::kGrbg}) {
      sensor.bayer = bayer;
      const std::string bytes = sensor.frame_of(frame.image);
      const FrameView view = sensor.view_of(bytes, frame.image.width, frame.image.height);
      const std::vector<Detection>& found = detector.detect(view).detections;
      ASSERT_EQ(names(found), names(frame.truth));
      const std::vector<double> errors_px = corner_errors_px(frame.truth, found);
      EXPECT_LT(errors_px[errors_px.size() / 2], 0.05);
      EXPECT_EQ(found, on_cpu.detect(view).detections);
    }
  }
}

TEST_P(Api, BayerIsEvenlyGreyUpToTheFramesEdges) {
  Detector detector = make_detector({.mode = Mode::kFar});
  for (const auto& [width, height] : {std::pair(8, 8), {61, 33}, {121, 9}}) {
    const RawSensor sensor = {PixelFormat::kPacked10, 10, Bayer::kGrbg};
    const std::string bytes = sensor.frame_of(GrayImage::filled(width, height, 200));
    const StagePicture view = detector.draw_stages(sensor.view_of(bytes, width, height)).front();
    EXPECT_THAT(view.rgb, testing::Each(160));
  }
}

TEST_P(Api, ReadsEveryFormatAtAnyStrideAndAlignment) {
  using enum PixelFormat;
  const GrayImage image = small_scene(1);
  Detector detector = make_detector();
  const std::vector<Detection> expected = detector.detect(view_of(image)).detections;
  ASSERT_EQ(expected.size(), 3);
  for (const auto& [format, bit_depth] : {std::pair(kGray8, 8),
                                          {kNv12, 8},
                                          {kYuyv, 8},
                                          {kUyvy, 8},
                                          {kBgr, 8},
                                          {kRgb, 8},
                                          {kBgra, 8},
                                          {kRgba, 8},
                                          {kGray16, 10},
                                          {kGray16, 16}}) {
    for (const std::size_t padding : {0, 13}) {
      const std::size_t pixel_bytes = bytes_per_pixel(format);
      const std::size_t stride = image.width * pixel_bytes + padding;
      // One byte off, and without padding after the last row.
      std::vector<std::uint8_t> bytes(1 + stride * image.height - padding, 77);
      for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
          std::ranges::copy(encode(image.row(y)[x], format, bit_depth),
                            &bytes[1 + y * stride + x * pixel_bytes]);
        }
      }
      const FrameMemory own = detector.allocate_frame(bytes.size());
      std::ranges::copy(bytes, own.get());
      for (const std::uint8_t* first : {bytes.data(), own.get()}) {
        const FrameView frame{first + 1, image.width, image.height, stride, format, bit_depth};
        EXPECT_EQ(detector.detect(frame).detections, expected) << static_cast<int>(format);
      }
    }
  }
}

TEST_P(Api, WeighsRedAboveBlue) {
  const GrayImage image = small_scene(2);
  std::vector<std::uint8_t> first_channel(3 * image.pixels.size());
  for (std::size_t i = 0; i < image.pixels.size(); ++i) first_channel[3 * i] = image.pixels[i];
  Detector detector = make_detector();
  const auto margin = [&](PixelFormat format) {
    return detector.detect({first_channel.data(), image.width, image.height, 0, format})
        .detections.at(0)
        .margin;
  };
  EXPECT_NEAR(margin(PixelFormat::kRgb) / margin(PixelFormat::kBgr), 0.299 / 0.114, 0.1);
}

TEST_P(Api, CollectsFramesInTheOrderOfSubmission) {
  const std::array images = {small_scene(3), small_scene(4, 500), small_scene(5), small_scene(6)};
  Detector one_by_one = make_detector();
  Detector overlapped = make_detector();
  overlapped.submit(view_of(images[0]));
  for (std::size_t i = 0; i < images.size(); ++i) {
    if (i + 1 < images.size()) overlapped.submit(view_of(images[i + 1]));
    EXPECT_EQ(overlapped.collect().detections, one_by_one.detect(view_of(images[i])).detections);
  }
}

TEST_P(Api, RefusesCallsOutOfTurn) {
  const GrayImage image = small_scene(7);
  Detector detector = make_detector();
  EXPECT_THAT([&] { detector.collect(); }, ThrowsMessage<InputError>(HasSubstr("no frame")));
  detector.submit(view_of(image));
  EXPECT_THAT([&] { detector.detect(view_of(image)); },
              ThrowsMessage<InputError>(HasSubstr("in flight")));
  detector.submit(view_of(image));
  EXPECT_THAT([&] { detector.submit(view_of(image)); },
              ThrowsMessage<InputError>(HasSubstr("two frames")));
  EXPECT_EQ(detector.collect().detections.size(), 3);
}

TEST_P(Api, RefusesBadFramesAndGoesOn) {
  const GrayImage image = small_scene(8);
  const void* data = image.pixels.data();
  Detector detector = make_detector();
  const auto expect_refusal = [&](const FrameView& frame, const char* cause) {
    EXPECT_THAT([&] { detector.detect(frame); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refusal({data, 7, 100}, "7 x 100");
  expect_refusal({data, 100, 8193}, "100 x 8193");
  expect_refusal({data, -100, 100}, "-100 x 100");
  expect_refusal({nullptr, 100, 100}, "null");
  expect_refusal({data, 100, 100, 299, PixelFormat::kRgb}, "stride is 299");
  expect_refusal({data, 100, 100, 0, PixelFormat::kGray16, 17}, "bit depth is 17");
  EXPECT_EQ(detector.detect(view_of(image)).detections.size(), 3);
}

TEST_P(Api, ReportsOnlyTheListedIds) {
  const GrayImage image = small_scene(13);
  const std::vector<Detection> all = make_detector().detect(view_of(image)).detections;
  ASSERT_EQ(all.size(), 3);
  Detector detector = make_detector({.ids = {all[2].id, all[0].id}});
  EXPECT_THAT(detector.detect(view_of(image)).detections, testing::ElementsAre(all[0], all[2]));
}

TEST_P(Api, RefusesAFrameOfAnotherShapeThanItsLensAndGoesOn) {
  Detector detector = make_detector(
      {.lens = Lens{.width = 417, .height = 301, .fx = 400, .fy = 400, .cx = 200, .cy = 150}});
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(detector.detect(view_of(small_scene(14))).detections.size(), 3);
    for (int attempt = 0; attempt < 2; ++attempt) {
      EXPECT_THAT([&] { detector.detect(view_of(small_scene(14, 600))); },
                  ThrowsMessage<InputError>(HasSubstr("another shape")));
    }
  }
}

TEST_P(Api, DetectorsOnDifferentThreadsAreIndependent) {
  const std::array images = {small_scene(9), small_scene(10, 333), small_scene(11, 640)};
  std::vector<std::vector<Detection>> expected;
  expected.reserve(images.size());
  for (const GrayImage& image : images)
    expected.push_back(make_detector().detect(view_of(image)).detections);
  std::array<std::future<void>, 4> threads;
  for (std::size_t thread = 0; thread < threads.size(); ++thread) {
    threads[thread] = std::async(std::launch::async, [&, thread] {
      Detector detector = make_detector({.threads = 1 + static_cast<int>(thread)});
      for (std::size_t frame = thread; frame < thread + 12; ++frame) {
        const std::size_t which = frame / 2 % images.size();
        EXPECT_EQ(detector.detect(view_of(images[which])).detections, expected[which]);
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

TEST_P(Api, DrawsEachStage) {
  const GrayImage image = small_scene(12);
  const std::vector<StagePicture> pictures =
      make_detector({.mode = Mode::kFast}).draw_stages(view_of(image));
  ASSERT_EQ(pictures.size(), 6);
  EXPECT_TRUE(std::ranges::is_sorted(pictures, {}, &StagePicture::name));
  for (const StagePicture& picture : pictures) {
    EXPECT_EQ(picture.width, image.width / 2);
    EXPECT_EQ(picture.rgb.size(), 3 * picture.width * picture.height);
    EXPECT_EQ(std::ranges::count(pictures, picture.rgb, &StagePicture::rgb), 1) << picture.name;
  }
}

TAGD_ON_BOTH_BACKENDS(Api);

TEST(Options, AreRefusedWithTheirName) {
  const auto expect_refusal = [](const DetectorOptions& options, const char* cause) {
    EXPECT_THAT([&] { Detector{options}; }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refusal({.decimate = 0}, "decimate is 0");
  expect_refusal({.decimate = 5}, "decimate is 5");
  expect_refusal({.threads = 0}, "threads is 0");
  expect_refusal({.ids = {3, 587}}, "ids is 587");
  expect_refusal({.lens = Lens{}}, "focal lengths");
  expect_refusal({.families = {}}, "no family");
  expect_refusal({.max_hamming = -1}, "max_hamming is -1");
  expect_refusal({.families = {Family::kTag16h5}, .max_hamming = 3}, "tag16h5 allows 0 to 2");
}

TEST(Options, AutoFallsBackForTheReasonThatCudaFails) {
  const Detector automatic;
  try {
    EXPECT_EQ(Detector({.backend = Backend::kCuda}).backend(), automatic.backend());
  } catch (const GpuError& error) {
    EXPECT_EQ(automatic.backend(), Backend::kCpu);
    EXPECT_EQ(automatic.backend_note(), error.what());
  }
}

TEST(CpuBackend, RefusesToWaitForCudaAndStaysUsable) {
  GrayImage image = GrayImage::filled(160, 120, 128);
  paste_tag(image, Family::kTag36h11, 7, 40, 30, 6);
  Detector detector({.backend = Backend::kCpu});
  FrameView unfinished = view_of(image);
  unfinished.ready = reinterpret_cast<CUevent_st*>(&image);  // Never followed.
  EXPECT_THAT([&] { detector.submit(unfinished); },
              ThrowsMessage<InputError>(HasSubstr("CUDA event")));
  EXPECT_THAT([&] { detector.submit_after(nullptr, view_of(image)); },
              ThrowsMessage<InputError>(HasSubstr("CUDA stream")));
  EXPECT_EQ(detector.detect(view_of(image)).detections.at(0).id, 7);
}

}  // namespace
}  // namespace tagd
