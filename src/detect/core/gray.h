#pragma once

#include <cstddef>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "tagd/frame.h"

namespace tagd {

/// The grey level of the pixel whose first byte is at `pixel`. Colour is weighed as in BT.601.
TAGD_HOST_DEVICE std::uint8_t luma(const std::uint8_t* pixel, PixelFormat format, int bit_depth) {
  switch (format) {
    case PixelFormat::kGray16:
      return lesser((pixel[0] | pixel[1] << 8) >> (bit_depth - 8), 255);
    case PixelFormat::kUyvy:
      return pixel[1];
    case PixelFormat::kBgr:
      return (29 * pixel[0] + 150 * pixel[1] + 77 * pixel[2] + 128) >> 8;
    case PixelFormat::kRgb:
      return (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) >> 8;
    default:
      return pixel[0];
  }
}

/// Whether the plane that is read is grey already.
constexpr bool is_gray8(PixelFormat format) { return bytes_per_pixel(format) == 1; }

/// A grey frame at full size, in the memory of the back end that reads it.
struct GrayView {
  const std::uint8_t* pixels;
  std::ptrdiff_t stride_bytes;
  int width;
  int height;

  [[nodiscard]] TAGD_HOST_DEVICE const std::uint8_t* row(int y) const {
    return pixels + y * stride_bytes;
  }

  /// A position between four pixels, in 256ths of a pixel.
  struct Tap {
    int x;
    int y;
  };

  /// Beyond the frame, and for NaN, it is at the frame's edge.
  [[nodiscard]] TAGD_HOST_DEVICE Tap tap(Vec2 at) const {
    const auto fixed = [](float value, int size) {
      return static_cast<int>(clamped(256 * value, 0.0F, static_cast<float>(256 * (size - 1) - 1)));
    };
    return {fixed(at.x, width), fixed(at.y, height)};
  }

  /// Bilinear, in 16ths of a level.
  [[nodiscard]] TAGD_HOST_DEVICE int sample_x16(Tap at) const {
    const auto blend = [](int a, int b, int share) { return 256 * a + (share & 255) * (b - a); };
    const std::uint8_t* upper = row(at.y >> 8) + (at.x >> 8);
    const std::uint8_t* lower = upper + stride_bytes;
    return blend(blend(upper[0], upper[1], at.x), blend(lower[0], lower[1], at.x), at.y) >> 12;
  }
};

}  // namespace tagd
