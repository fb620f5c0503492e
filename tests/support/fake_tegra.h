#pragma once

#include "tests/support/fake_camera.h"
#include "tests/support/raw_sensor.h"

namespace tagd {

/// A sensor on an Orin's CSI port, behind a driver with the habits of NVIDIA's.
struct FakeTegra {
  struct Mode {
    int width;
    int height;
    int most_fps;
  };

  /// It must outlive the device.
  std::unique_ptr<VideoDevice> open();

  std::vector<Mode> modes;
  std::uint32_t fourcc = V4L2_PIX_FMT_SRGGB10;
  RawSensor sensor = {PixelFormat::kGray16, 10, Bayer::kRggb, true};
  std::int64_t units_per_fps = 1'000'000;
  std::chrono::nanoseconds counter_lead = std::chrono::seconds(29);  ///< On the monotonic clock.
  GrayImage scene = GrayImage::filled(8, 8, 0);                      ///< In each frame's corner.

  // What has reached the sensor.
  std::int64_t exposure_us = 0;
  std::int64_t gain = 0;
  std::int64_t frame_rate = 0;

  FakeCamera stream = FakeCamera();  ///< Keeps the buffers and the pace.
};

}  // namespace tagd
