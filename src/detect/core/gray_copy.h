#pragma once

#include <array>

#include "detect/core/gray.h"
#include "detect/core/luma.h"

namespace tagd {

inline void copy_luma(const FrameView& frame, int y, std::uint8_t* __restrict levels) {
  const std::size_t stride_bytes =
      frame.stride_bytes > 0 ? frame.stride_bytes : bytes_per_row(frame.format, frame.width);
  const std::uint8_t* row = static_cast<const std::uint8_t*>(frame.data) + y * stride_bytes;
  // With the format known, the loop vectorises.
  with_format(frame.format, [=, width = frame.width, bit_depth = frame.bit_depth](auto format) {
    for (std::ptrdiff_t x = 0; x < width; ++x) levels[x] = luma<format.value>(row, x, bit_depth);
  });
}

/// Writes the grey levels that the detector sees, for the rows from `top` to before `bottom`.
/// `levels` has room for the whole frame, without padding.
inline void copy_as_gray(const FrameView& frame, int top, int bottom, std::uint8_t* levels) {
  const std::ptrdiff_t width = frame.width;
  if (frame.bayer == Bayer::kNone) {
    for (int y = top; y < bottom; ++y) copy_luma(frame, y, levels + y * width);
    return;
  }
  std::array<std::uint8_t, kMaxFrameSidePx + 2> raw;
  std::array<std::array<std::uint16_t, kMaxFrameSidePx>, 3> sums;
  const auto sums_of = [&](int y) { return sums[(y + 3) % 3].data(); };
  for (int y = top - 1; y <= bottom; ++y) {
    copy_luma(frame, mirrored(y, frame.height), &raw[1]);
    raw[0] = raw[2];
    raw[width + 1] = raw[width - 1];
    std::uint16_t* const below = sums_of(y);
    for (std::ptrdiff_t x = 0; x < width; ++x) below[x] = bayer_sum(raw[x], raw[x + 1], raw[x + 2]);
    if (y <= top) continue;
    const std::uint16_t* above = sums_of(y - 2);
    const std::uint16_t* own = sums_of(y - 1);
    std::uint8_t* __restrict row = levels + (y - 1) * width;
    for (std::ptrdiff_t x = 0; x < width; ++x)
      row[x] = bayer_level(bayer_sum(above[x], own[x], below[x]));
  }
}

inline void copy_as_gray(const FrameView& frame, std::uint8_t* levels) {
  copy_as_gray(frame, 0, frame.height, levels);
}

}  // namespace tagd
