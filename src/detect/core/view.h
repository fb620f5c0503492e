#pragma once

#include <cstdint>
#include <type_traits>

#include "detect/core/geometry.h"
#include "detect/core/gray.h"
#include "detect/core/host_device.h"

namespace tagd {

inline constexpr int kMaxViews = 4;
inline constexpr int kMaxViewScale = 8;

/// What is done to a view's pixels, each from the 3 x 3 around it.
enum class ViewFilter : std::uint8_t {
  kNone,
  kSharpen,  ///< Keeps the thin border of a small tag closed.
  kMedian,   ///< Takes away thin lines, of either colour.
};

/// How a view tells black from white.
enum class ViewContrast : std::uint8_t {
  kDifference,
  kBold,   ///< Only where the difference is large. Faint tags are left to coarser views.
  kStark,  ///< Only where it is larger still, which leaves out most texture.
  kRatio,  ///< Holds where a shadow's edge crosses the tag.
};

/// One look at a frame in which outlines are sought. All views of a frame run as one batch.
struct View {
  int scale;  ///< A view pixel is the mean of scale x scale frame pixels; leftovers are not used.
  ViewFilter filter = ViewFilter::kNone;
  ViewContrast contrast = ViewContrast::kDifference;
  bool takes_bowed_sides = false;  ///< As on a bottle, or through a fisheye.

  [[nodiscard]] bool has_pixels_of(View other) const {
    return scale == other.scale && filter == other.filter;
  }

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

template <typename Level>
TAGD_HOST_DEVICE Level median_of(Level a, Level b, Level c) {
  return greater(lesser(a, b), lesser(greater(a, b), c));
}

/// Each pointer is to the left one of three pixels. A level is a byte on the CPU, for the most SIMD
/// lanes, and an int in a kernel.
template <ViewFilter kFilter, typename Level>
TAGD_HOST_DEVICE Level filtered(const Level* above, const Level* own, const Level* below) {
  if constexpr (kFilter == ViewFilter::kSharpen) {
    using Wide = std::conditional_t<sizeof(Level) == 1, std::int16_t, int>;
    const auto detail = static_cast<Wide>(4 * own[1] - own[0] - own[2] - above[1] - below[1]);
    return clamped<Wide>(own[1] + ((detail + 8) >> 4), 0, UINT8_MAX);
  } else {
    return median_of(median_of(above[0], above[1], above[2]), median_of(own[0], own[1], own[2]),
                     median_of(below[0], below[1], below[2]));
  }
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
