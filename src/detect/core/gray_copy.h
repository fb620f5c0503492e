#pragma once

#include "detect/core/gray.h"

namespace tagd {

/// Writes the grey levels that the detector sees, in rows without padding.
inline void copy_as_gray(const FrameView& frame, std::uint8_t* levels) {
  const std::size_t step = bytes_per_pixel(frame.format);
  const std::size_t stride = frame.stride_bytes > 0 ? frame.stride_bytes : step * frame.width;
  for (int y = 0; y < frame.height; ++y) {
    const std::uint8_t* row = static_cast<const std::uint8_t*>(frame.data) + y * stride;
    for (int x = 0; x < frame.width; ++x) {
      *levels++ = luma(row + x * step, frame.format, frame.bit_depth);
    }
  }
}

}  // namespace tagd
