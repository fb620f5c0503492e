#pragma once

#include <cstdint>

#include "core/geometry.h"
#include "core/gray.h"
#include "core/host_device.h"

namespace tagd {

inline constexpr int kMaxViews = 4;
inline constexpr int kMaxViewScale = 8;

/// One look at a frame in which outlines are sought. All views of a frame run as one batch.
struct View {
  int scale;  ///< A view pixel is the mean of scale x scale frame pixels; leftovers are not used.

  [[nodiscard]] TAGD_HOST_DEVICE int side_px(int frame_side_px) const {
    return frame_side_px / scale;
  }

  [[nodiscard]] TAGD_HOST_DEVICE Vec2 to_frame(Vec2 at) const {
    const float shift = 0.5F * static_cast<float>(scale - 1);
    return at * static_cast<float>(scale) + Vec2{shift, shift};
  }
};

/// The view pixel whose square starts at `first`.
template <int kScale>
TAGD_HOST_DEVICE std::uint8_t box_mean(const std::uint8_t* first, std::ptrdiff_t stride_bytes) {
  std::uint16_t sum = kScale * kScale / 2;
  for (int y = 0; y < kScale; ++y) {
    for (int x = 0; x < kScale; ++x) sum += first[y * stride_bytes + x];
  }
  return sum / (kScale * kScale);
}

template <int kScale>
struct Scale {
  static constexpr int kValue = kScale;
};

/// Calls body(Scale<scale>()), so that loops over a box unroll. Scales are 1 to 4, 6 and 8.
template <typename Body>
TAGD_HOST_DEVICE void with_scale(int scale, Body body) {
  switch (scale) {
    case 1:
      return body(Scale<1>());
    case 2:
      return body(Scale<2>());
    case 3:
      return body(Scale<3>());
    case 4:
      return body(Scale<4>());
    case 6:
      return body(Scale<6>());
    default:
      return body(Scale<kMaxViewScale>());
  }
}

}  // namespace tagd
