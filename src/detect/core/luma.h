#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "detect/core/host_device.h"
#include "tagd/frame.h"

// From the pixels of any format to grey levels.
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

}  // namespace tagd
