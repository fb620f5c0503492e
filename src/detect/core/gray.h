#pragma once

#include <cstddef>
#include <cstdint>

#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "tagd/frame.h"

namespace tagd {

/// Whether the plane that is read is grey already.
constexpr bool is_gray8(const FrameView& frame) {
  return (frame.format == PixelFormat::kGray8 || frame.format == PixelFormat::kNv12) &&
         frame.bayer == Bayer::kNone;
}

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

    /// Bilinear, from those four by rows, in 16ths of a level.
    [[nodiscard]] TAGD_HOST_DEVICE int blend_x16(int a, int b, int c, int d) const {
      const auto blend = [](int from, int to, int at) {
        return 256 * from + (at & 255) * (to - from);
      };
      return blend(blend(a, b, x), blend(c, d, x), y) >> 12;
    }
  };

  /// Beyond the frame, and for NaN, it is at the frame's edge.
  [[nodiscard]] TAGD_HOST_DEVICE Tap tap(Vec2 at) const {
    const auto fixed = [](float value, int size) {
      return static_cast<int>(clamped(256 * value, 0.0F, static_cast<float>(256 * (size - 1) - 1)));
    };
    return {fixed(at.x, width), fixed(at.y, height)};
  }

  /// The first of the four.
  [[nodiscard]] TAGD_HOST_DEVICE const std::uint8_t* pixel(Tap at) const {
    return row(at.y >> 8) + (at.x >> 8);
  }

  [[nodiscard]] TAGD_HOST_DEVICE int sample_x16(Tap at) const {
    const std::uint8_t* upper = pixel(at);
    const std::uint8_t* lower = upper + stride_bytes;
    return at.blend_x16(upper[0], upper[1], lower[0], lower[1]);
  }
};

}  // namespace tagd
