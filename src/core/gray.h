#pragma once

#include <cstddef>
#include <cstdint>

#include "core/geometry.h"
#include "core/host_device.h"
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

  /// Bilinear. Beyond the frame, and for NaN, it reads the frame's edge.
  [[nodiscard]] TAGD_HOST_DEVICE float sample(Vec2 at) const {
    const float x = clamped(at.x, 0.0F, static_cast<float>(width - 1));
    const float y = clamped(at.y, 0.0F, static_cast<float>(height - 1));
    const int left = lesser(static_cast<int>(x), width - 2);
    const int top = lesser(static_cast<int>(y), height - 2);
    const float across = x - static_cast<float>(left);
    const auto blend = [across](const std::uint8_t* pair) {
      return static_cast<float>(pair[0]) + across * static_cast<float>(pair[1] - pair[0]);
    };
    const float upper = blend(row(top) + left);
    const float lower = blend(row(top + 1) + left);
    return upper + (y - static_cast<float>(top)) * (lower - upper);
  }
};

}  // namespace tagd
