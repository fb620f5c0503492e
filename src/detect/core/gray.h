#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "detect/core/geometry.h"
#include "detect/core/host_device.h"
#include "tagd/frame.h"

namespace tagd {

/// The grey level of a row's pixel x. Colour is weighed as in BT.601.
template <PixelFormat kFormat>
TAGD_HOST_DEVICE std::uint8_t luma(const std::uint8_t* row, std::ptrdiff_t x, int bit_depth) {
  using enum PixelFormat;
  const std::uint8_t* pixel = row + x * bytes_per_pixel(kFormat);
  switch (kFormat) {
    case kGray16:
      return lesser((pixel[0] | pixel[1] << 8) >> (bit_depth - 8), 255);
    case kUyvy:
      return pixel[1];
    case kBgr:
    case kBgra:
      return (29 * pixel[0] + 150 * pixel[1] + 77 * pixel[2] + 128) >> 8;
    case kRgb:
    case kRgba:
      return (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2] + 128) >> 8;
    case kPacked10:
      return pixel[x >> 2];
    case kPacked12:
      return pixel[x >> 1];
    default:
      return pixel[0];
  }
}

/// Calls body(constant), whose `value` is the format or one that is read alike.
template <typename Body>
void with_format(PixelFormat format, Body body) {
  using enum PixelFormat;
  const auto try_each = [&]<PixelFormat... kFormats>() {
    return ((format == kFormats && (body(std::integral_constant<PixelFormat, kFormats>()), true)) ||
            ...);
  };
  if (!try_each.template
       operator()<kGray16, kYuyv, kUyvy, kBgr, kRgb, kBgra, kRgba, kPacked10, kPacked12>())
    body(std::integral_constant<PixelFormat, kGray8>());
}

/// Taken across and then down, this weighs red, green and blue as 1, 2 and 1 at every pixel of any
/// Bayer pattern. It is symmetric, so it moves no edge.
TAGD_HOST_DEVICE int bayer_sum(int before, int own, int after) { return before + 2 * own + after; }
TAGD_HOST_DEVICE std::uint8_t bayer_level(int sum_of_sums) { return (sum_of_sums + 8) >> 4; }

/// For one step beyond either end: the nearest place within that has the same colour filter.
TAGD_HOST_DEVICE int mirrored(int at, int size) { return at < 0 ? 1 : at >= size ? size - 2 : at; }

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
